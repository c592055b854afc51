import type { RehearsalPage, RehearsalParams, RehearsalReport } from '../../../server/src/lsp/protocol';
import { byId, element } from '../dom';
import { drawDifference, drawLink, revealDifference } from './difference';
import { drawGrid } from './grid';
import type { FromRehearsalPage, Send, ToRehearsalPage } from './messages';
import './rehearsal.css';

declare function acquireVsCodeApi(): {
  postMessage(message: FromRehearsalPage): void;
  setState(shown: RehearsalParams): void;
};

const NO_LOAD = 'This file has no incremental model, snapshot or load that keeps rows from one run to the next.';

const editor = acquireVsCodeApi();
const send: Send = (message) => editor.postMessage(message);
const chooser = byId('chooser', HTMLElement);
const load = byId('load', HTMLSelectElement);
const headline = byId('headline', HTMLElement);
const progress = byId('progress', HTMLElement);
const notice = byId('notice', HTMLElement);
const main = byId('report', HTMLElement);

let shownLoad: string | undefined;
let drawnReport: string | undefined;
/** Whether each difference is unfolded. It outlasts the redrawing that follows an edit. */
const unfolded = new Map<string, boolean>();

function partsOf({ notRun, grids, differences, notes }: RehearsalReport): HTMLElement[] {
  const sections = differences.map((difference, index) => {
    const section = drawDifference(difference, send);
    section.open = unfolded.get(difference.id) ?? (index === 0 && difference.isFailure);
    section.addEventListener('toggle', () => unfolded.set(difference.id, section.open));
    return section;
  });
  return [
    ...(notRun
      ? [element('p', '', notRun.reason), element('p', '', element('b', '', 'To let it run: '), notRun.remedy)]
      : []),
    ...grids.map((grid) => drawGrid(grid, revealDifference)),
    ...sections,
    ...notes.flatMap(({ title, items }) => [
      element('h2', '', title),
      element('ul', '', ...items.map((item) => element('li', '', item))),
    ]),
  ];
}

function draw(report: RehearsalReport | undefined): void {
  if (JSON.stringify(report) === drawnReport) return;
  drawnReport = JSON.stringify(report);
  const focusedId =
    document.hasFocus() && main.contains(document.activeElement) ? document.activeElement?.id : undefined;
  main.replaceChildren(...(report ? partsOf(report) : []));
  if (focusedId !== undefined) (document.getElementById(focusedId) ?? headline).focus({ preventScroll: true });
}

function show(page: RehearsalPage | null): void {
  const loads = page?.loads ?? [];
  if (page?.id !== shownLoad) {
    shownLoad = page?.id;
    unfolded.clear();
    notice.replaceChildren();
    draw(undefined);
  }
  chooser.hidden = loads.length < 2;
  if (loads.map(({ id }) => id).join() !== [...load.options].map(({ value }) => value).join())
    load.replaceChildren(...loads.map(({ id, name }) => new Option(name, id)));
  load.value = page?.id ?? '';
  progress.textContent = page ? (page.progress ?? '') : NO_LOAD;

  // The last report stays, dimmed, so that the page keeps its place while the user types.
  const report = page?.report;
  main.ariaBusy = String(!report);
  const title = [page?.name, report?.headline].join(' ').trim();
  if (headline.textContent !== title) headline.textContent = title;
  headline.className = report?.verdict ?? '';
  if (report) draw(report);
}

load.addEventListener('change', () => send({ kind: 'choose', load: load.value }));
window.addEventListener('message', ({ data }: MessageEvent<ToRehearsalPage>) => {
  if (data.kind === 'page') {
    editor.setState(data.shown);
    show(data.page);
  } else {
    notice.replaceChildren(data.text, ' ', ...(data.link ? [drawLink(data.link, send)] : []));
  }
});
window.addEventListener('focus', () => {
  if (document.activeElement === document.body) headline.focus({ preventScroll: true });
});
send({ kind: 'ready' });

import { cardTowards, DIRECTIONS } from './arrow-keys';
import { Camera, ZOOM_STEP } from './camera';
import { byId } from './dom';
import { draw, type Drawn } from './draw';
import './lineage.css';
import type { FromPage, ToPage, View } from './messages';

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void; setState(view: View): void };

const PAN_STEP = 60;

const editor = acquireVsCodeApi();
const viewport = byId('viewport', HTMLElement);
const canvas = byId('canvas', HTMLElement);
const note = byId('note', HTMLElement);
const depth = byId('depth', HTMLInputElement);
const column = byId('column', HTMLSelectElement);
const camera = new Camera(viewport, canvas);

let cards = new Map<string, Drawn>();
let shown: ToPage | undefined;

const boxes = () => [...cards.values()].map(({ box }) => box);
const frameFocus = (): void => camera.frame(boxes(), cards.get(shown?.graph?.focus ?? '')?.box);
const focusedId = (): string | undefined =>
  document.activeElement instanceof HTMLElement ? document.activeElement.dataset.id : undefined;

function show(message: ToPage): void {
  if (JSON.stringify(message) === JSON.stringify(shown)) return;
  const { graph, view } = message;
  const { options } = view;
  const sameView =
    graph?.focus === shown?.graph?.focus && JSON.stringify(options) === JSON.stringify(shown?.view.options);
  shown = message;
  editor.setState(view);
  depth.valueAsNumber = options.depth;
  column.replaceChildren(new Option('none', ''), ...(graph?.columns ?? []).map((name) => new Option(name, name)));
  column.value = graph?.column ?? '';
  note.textContent = graph ? (graph.note ?? '') : 'Open a model or a script to see its lineage.';
  if (!graph) return;

  const focused = focusedId();
  cards = draw(canvas, graph, (card) =>
    editor.postMessage('node' in card ? { kind: 'open', node: card.node } : { kind: 'list', overflow: card.overflow }),
  );
  if (!sameView) frameFocus();
  if (focused !== undefined) (cards.get(focused) ?? cards.get(graph.focus))?.element.focus();
}

function sendOptions(): void {
  if (!depth.reportValidity() || depth.value === '') return;
  editor.postMessage({
    kind: 'options',
    options: { ...shown?.view.options, depth: depth.valueAsNumber, column: column.value || undefined },
  });
}

function move(direction: readonly [number, number], panning: boolean): void {
  const from = cards.get(focusedId() ?? '');
  if (panning || !from) {
    camera.pan(-direction[0] * PAN_STEP, -direction[1] * PAN_STEP);
    return;
  }
  const next = cardTowards(from.box, direction, [...cards.values()]);
  if (!next) return;
  next.element.focus();
  camera.reveal(next.box);
}

const VIEW_ACTIONS = [
  { button: 'zoom-in', keys: ['+', '='], run: () => camera.zoom(ZOOM_STEP) },
  { button: 'zoom-out', keys: ['-'], run: () => camera.zoom(1 / ZOOM_STEP) },
  { button: 'fit', keys: ['0'], run: () => camera.frame(boxes()) },
];

viewport.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const direction = DIRECTIONS.get(event.key);
  if (direction) {
    event.preventDefault();
    move(direction, event.shiftKey);
  }
  VIEW_ACTIONS.find(({ keys }) => keys.includes(event.key))?.run();
});
for (const { button, run } of VIEW_ACTIONS) byId(button, HTMLElement).addEventListener('click', run);
depth.addEventListener('change', sendOptions);
column.addEventListener('change', sendOptions);
// A note that takes more lines changes the viewport's size too.
new ResizeObserver(() => {
  if (cards.size > 0) frameFocus();
}).observe(viewport);
window.addEventListener('focus', () => {
  if (document.activeElement === document.body) cards.get(shown?.graph?.focus ?? '')?.element.focus();
});
window.addEventListener('message', (event: MessageEvent<ToPage>) => show(event.data));
editor.postMessage({ kind: 'ready' });

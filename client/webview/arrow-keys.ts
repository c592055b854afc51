import type { Drawn } from './draw';
import type { Box } from './layout';

export const DIRECTIONS = new Map<string, readonly [number, number]>([
  ['ArrowLeft', [-1, 0]],
  ['ArrowRight', [1, 0]],
  ['ArrowUp', [0, -1]],
  ['ArrowDown', [0, 1]],
]);

/** Left and right go to the nearest card of the next column; up and down stay within the column. */
export function cardTowards(from: Box, [right, down]: readonly [number, number], cards: Drawn[]): Drawn | undefined {
  const offsets = cards.map((card) => ({
    card,
    dx: Math.round(card.box.x + card.box.width / 2 - from.x - from.width / 2),
    dy: card.box.y + card.box.height / 2 - from.y - from.height / 2,
  }));
  return offsets
    .filter(({ dx, dy }) => (right === 0 ? dx === 0 && dy * down > 0 : dx * right > 0))
    .sort((a, b) => Math.abs(a.dx) - Math.abs(b.dx) || Math.abs(a.dy) - Math.abs(b.dy))[0]?.card;
}

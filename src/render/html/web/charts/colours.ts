/** The same wherever a kind is drawn, and dark enough for white text. */
export function colourOfKind(kind: number): string {
  const goldenAngle = 137; // Keeps the hues of neighbours apart.
  return `hsl(${(220 + goldenAngle * kind) % 360} 55% 30%)`;
}

export function label(amount: number): string {
  return amount;
}

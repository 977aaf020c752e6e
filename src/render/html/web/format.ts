// Numbers in words, the same in every locale.

const TIME_UNITS = ["ns", "µs", "ms", "s"];

function stepsOf(value: number, units: string[]): number {
  return Math.max(0, Math.min(units.length - 1, Math.floor(Math.log10(Math.abs(value) || 1) / 3)));
}

function scaled(value: number, units: string[]): string {
  const steps = stepsOf(value, units);
  return `${Number((value / 1000 ** steps).toPrecision(3))} ${units[steps]}`.trim();
}

export function time(ns: number): string {
  return scaled(ns, TIME_UNITS);
}

/** For a time that is 0 only if it was not measured. */
export function measuredTime(ns: number): string {
  return ns > 0 ? time(ns) : "n/a";
}

export function timeDifference(ns: number): string {
  return `${ns < 0 ? "-" : "+"}${time(Math.abs(ns))}`;
}

/** With as many digits as tell it from a time that is `resolution` away. */
export function instant(ns: number, resolution: number): string {
  const steps = stepsOf(ns, TIME_UNITS);
  const digits = Math.max(0, Math.min(9, Math.ceil(3 * steps - Math.log10(resolution))));
  return `${(ns / 1000 ** steps).toFixed(digits)} ${TIME_UNITS[steps]}`;
}

export function amount(value: number, unit: string): string {
  return scaled(value, ["", "K", "M", "G", "T", "P"].map((prefix) => prefix + unit));
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(Math.abs(share) < 0.0995 ? 1 : 0)}%`;
}

const GROUPED = new Intl.NumberFormat("en-US");

export function count(value: number): string {
  return GROUPED.format(value);
}

export function address(offset: number): string {
  return `0x${offset.toString(16).padStart(4, "0")}`;
}

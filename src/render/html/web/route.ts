// The address names all that is shown, so every view can be linked to, and the browser's Back button works.
import { useEffect, useLayoutEffect, useState } from "preact/hooks";

/** How a reader has set a view up, such as its search or its zoom. An empty value is the default. */
export type Settings = Record<string, string | undefined>;

/** "#kernel-3/line-zoo.cu:61?at=96" has the page "kernel", the number 3, the part "line", the value "zoo.cu:61" and one setting. */
export interface Route {
  page: string;
  number: number | null;
  part: string;
  value: string;
  settings: Settings;
  /** How far down the reader was, if they have come back here. Null after a link. */
  scrolled: number | null;
}

function currentRoute(): Route {
  const [path, query] = location.hash.split("?");
  const [, page = "", number, part = "", value = ""] = /^#([a-z]*)(?:-(\d+))?(?:\/([a-z]+)-(.*))?$/.exec(path) ?? [];
  return {
    page, number: number ? Number(number) : null, part, value: new URLSearchParams(`v=${value}`).get("v") ?? "",
    settings: Object.fromEntries(new URLSearchParams(query)), scrolled: history.state as number | null,
  };
}

export function withSettings(path: string, settings: Settings): string {
  const query = new URLSearchParams(Object.entries(settings).flatMap(([name, value]) => (value ? [[name, value]] : []))).toString();
  return query ? `${path}?${query}` : path;
}

// Browsers limit how often the history may be written, so changes gather here for a moment.
let unsaved: Settings = {};
let saving: ReturnType<typeof setTimeout> | undefined;

function forgetUnsaved(): void {
  clearTimeout(saving);
  unsaved = {};
}

function save(): void {
  const address = withSettings(location.hash.split("?")[0] || "#", { ...currentRoute().settings, ...unsaved });
  forgetUnsaved();
  history.replaceState(scrollY, "", address === "#" ? null : address);
}

function saveSoon(): void {
  const DELAY_MS = 150;
  clearTimeout(saving);
  const address = location.hash;
  saving = setTimeout(() => location.hash === address && save(), DELAY_MS);
}

/** Keeps a view's settings in the address, with no new entry in the history. */
export function useSettingsInAddress(route: Route, settings: Settings): void {
  useLayoutEffect(() => {
    Object.assign(unsaved, settings);
    saveSoon();
  }, [route, JSON.stringify(settings)]);
}

/** As a click on a link would. */
export function go(address: string): void {
  save();
  location.hash = address;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => {
      forgetUnsaved();
      setRoute(currentRoute());
    };
    const beforeLink = (event: MouseEvent) => {
      const address = (event.target as Element).closest("a")?.getAttribute("href");
      if (address) save();
      // A link to what is shown already must still bring it back into view.
      if (address === location.hash) setRoute({ ...currentRoute(), scrolled: null });
    };
    addEventListener("hashchange", follow);
    addEventListener("click", beforeLink);
    addEventListener("scroll", saveSoon);
    return () => {
      removeEventListener("hashchange", follow);
      removeEventListener("click", beforeLink);
      removeEventListener("scroll", saveSoon);
    };
  }, []);
  return route;
}

export const links = {
  kernel: (kind: number) => `#kernel-${kind}`,
  /** `offset` is the instruction to mark among those of the line. */
  sourceLine: (kind: number, place: string, offset?: number | null) =>
    withSettings(`#kernel-${kind}/line-${encodeURIComponent(place)}`, { at: offset?.toString() }),
  instruction: (kind: number, offset: number) => `#kernel-${kind}/at-${offset}`,
  line: (line: number) => `#line-${line}`,
  rank: (process: number) => `#rank-${process}`,
  diffRow: (row: number) => `#diff-${row}`,
  timeline: (part: "kernel" | "line" | "rank" | "gap" | "idle", value: number) => `#timeline/${part}-${value}`,
};

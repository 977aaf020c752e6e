// The address names all that is shown, so every view can be linked to, and the browser's Back button works.
import { useEffect, useState } from "preact/hooks";

/** "#kernel-3/line-zoo.cu:61" has the page "kernel", the number 3, the part "line" and the value "zoo.cu:61". */
export interface Route {
  page: string;
  number: number | null;
  part: string;
  value: string;
}

function currentRoute(): Route {
  const [, page = "", number, part = "", value = ""] = /^#([a-z]*)(?:-(\d+))?(?:\/([a-z]+)-(.*))?$/.exec(location.hash) ?? [];
  return { page, number: number ? Number(number) : null, part, value: new URLSearchParams(`v=${value}`).get("v") ?? "" };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    // A link to what is shown already must still bring it back into view.
    const followAgain = (event: MouseEvent) => {
      if ((event.target as Element).closest("a")?.getAttribute("href") === location.hash) follow();
    };
    addEventListener("hashchange", follow);
    addEventListener("click", followAgain);
    return () => {
      removeEventListener("hashchange", follow);
      removeEventListener("click", followAgain);
    };
  }, []);
  return route;
}

export const links = {
  kernel: (kind: number) => `#kernel-${kind}`,
  sourceLine: (kind: number, place: string) => `#kernel-${kind}/line-${encodeURIComponent(place)}`,
  instruction: (kind: number, offset: number) => `#kernel-${kind}/at-${offset}`,
  line: (line: number) => `#line-${line}`,
  rank: (process: number) => `#rank-${process}`,
  diffRow: (row: number) => `#diff-${row}`,
  timeline: (part: "kernel" | "line" | "rank" | "gap" | "idle", value: number) => `#timeline/${part}-${value}`,
};

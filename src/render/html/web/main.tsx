// The page's frame: its tabs, and which of them an address belongs to.
import { render } from "preact";
import { useLayoutEffect } from "preact/hooks";

import { report } from "./data";
import { DiffPage } from "./diff";
import { KernelsPage } from "./kernel";
import { LinePage } from "./line";
import { MemoryPage } from "./memory_use";
import { Remarks } from "./parts";
import { RanksPage } from "./ranks";
import { useRoute, type Route } from "./route";
import { OverviewPage } from "./step";
import { TimelinePage } from "./timeline/page";
import { TrialsPage } from "./trials";

interface Tab {
  name: string;
  /** The first is the tab's own address. */
  pages: string[];
  show: (route: Route) => preact.ComponentChildren;
}

/** The first tab is the one that the page opens on. */
function tabsOfReport(): Tab[] {
  const { diff, memory, step, trials, ranks, timeline, flame, roofline } = report;
  if (diff) return [{ name: "Diff", pages: ["diff"], show: (route) => <DiffPage diff={diff} route={route} /> }];
  if (memory) return [{ name: "Memory", pages: ["memory"], show: () => <MemoryPage memory={memory} /> }];
  const overview: Tab = {
    name: step ? "Step" : "Overview",
    pages: [step ? "step" : "overview", "line"],
    show: (route) => (route.page === "line" ? <LinePage number={route.number} /> : <OverviewPage />),
  };
  const tabs: Tab[] = trials ? [{ name: "Trials", pages: ["trials"], show: () => <TrialsPage trials={trials} /> }] : [];
  if (step) tabs.push(overview);
  if (ranks) tabs.push({ name: "Ranks", pages: ["ranks", "rank"], show: (route) => <RanksPage ranks={ranks} route={route} /> });
  if (timeline) tabs.push({ name: "Timeline", pages: ["timeline"], show: (route) => <TimelinePage timeline={timeline} route={route} /> });
  tabs.push({ name: "Kernels", pages: ["kernels", "kernel"], show: (route) => <KernelsPage route={route} /> });
  if (!step && (flame || roofline || report.lines.length > 0)) tabs.push(overview);
  return tabs;
}

function switchTheme(): void {
  document.documentElement.classList.toggle("dark");
  dispatchEvent(new Event("themechange"));
}

const tabs = tabsOfReport();

function App() {
  const route = useRoute();
  const tab = tabs.find(({ pages }) => pages.includes(route.page)) ?? tabs[0];
  useLayoutEffect(() => {
    // A view that is about one part of its page brings that part into view by itself.
    const isWholePage = route.page === "kernel" ? route.part === "" : route.page === "line" || route.number === null;
    if (route.scrolled !== null) scrollTo(0, route.scrolled);
    else if (isWholePage) scrollTo(0, 0);
  }, [route]);
  return (
    <>
      <header>
        <h1>warp<b>scope</b></h1>
        <nav class="tools" aria-label="Views">
          {tabs.length > 1 && tabs.map((each) => <a href={`#${each.pages[0]}`} aria-current={each === tab ? "page" : undefined}>{each.name}</a>)}
        </nav>
        <div class="run"><code>{report.title}</code><span class="soft">{report.subtitle}</span></div>
        <button id="theme" type="button" onClick={switchTheme}>Light / dark</button>
      </header>
      <main>
        {report.notes.length > 0 && (
          <details class="notes" open={report.notes.length < 3}>
            <summary class="WRN">Notes on this report: {report.notes.length}</summary>
            <Remarks texts={report.notes} tone="WRN" />
          </details>
        )}
        {tab.show(route)}
      </main>
    </>
  );
}

document.title = `warpscope: ${report.title}`;
document.documentElement.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
history.scrollRestoration = "manual";
render(<App />, document.getElementById("page") as HTMLElement);

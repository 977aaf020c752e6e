// What `try` has measured: the result, the lines to paste, and each trial.
import type { Trials } from "./data";
import { Card, Remarks, Table } from "./parts";

export function TrialsPage({ trials }: { trials: Trials }) {
  const [headline, ...more] = trials.answer;
  const withFigures = (heads: string[]) => heads.map((head, at) => (at > 0 && at < heads.length - 1 ? `#${head}` : head));
  return (
    <>
      <Card title="The result">
        <p class="verdict">{headline}</p>
        {more.map((text) => <p>{text}</p>)}
        {trials.code && <pre class="paste">{trials.code}</pre>}
      </Card>
      <Card title="Trials">
        {trials.tables.map(({ heads, rows }) => <Table heads={withFigures(heads)} rows={rows} />)}
        <Remarks texts={trials.notes} />
      </Card>
    </>
  );
}

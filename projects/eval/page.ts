// The report as one HTML file, with no script. Every text in it is escaped.
import { readFileSync } from "node:fs";
import { escapeAttribute as escape } from "../../lib/kit/figures/html.ts";
import { percent, summarise, toRow, type Report, type Summary } from "./report.ts";
import type { Result } from "./run.ts";

export function toPage(report: Report): string {
  const { agent, model, source, passed, total, interval, kinds, cases } = report;
  const [kind, ...columns] = Object.keys(toRow("", report));
  const heads = [kind, "score and interval", ...columns];
  const section = (title: string, results: Result[]): string =>
    results.length ? `<h2>${title} (${results.length})</h2>${results.map(story).join("\n")}` : "";
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(agent)}: ${passed} of ${total} right</title>
<style>${readFileSync(new URL("page.css", import.meta.url), "utf8")}</style>
<main>
<p class="quiet">${escape(`${agent} · ${model} · ${source}`)}</p>
<h1>${passed} of ${total} right</h1>
<p>On more cases like these, expect ${interval.map(percent).join(" to ")}.
Time and tokens are for an average case.</p>
<div class="scroll" tabindex="0" role="region" aria-label="Scores by kind"><table>
<thead><tr>${heads.map((head) => `<th scope="col">${head}</th>`).join("")}</tr></thead>
<tbody>${kinds.map((summary) => row(summary.kind, summary)).join("\n")}</tbody>
<tfoot>${row("all", report)}</tfoot>
</table></div>
${section(
  "Wrong",
  cases.filter((result) => !result.passed),
)}
${section(
  "Right",
  cases.filter((result) => result.passed),
)}
</main>
</html>
`;
}

function row(kind: string, summary: Summary): string {
  const [name, ...figures] = Object.values(toRow(kind, summary)).map(escape);
  const [low, high] = summary.interval;
  const bar =
    `<div class="track"><i style="left:${percent(low)};right:${percent(1 - high)}"></i>` +
    `<b style="left:${percent(summary.passed / summary.total)}"></b></div>`;
  const cells = [bar, ...figures].map((cell) => `<td>${cell}</td>`);
  return `<tr><th scope="row">${name}</th>${cells.join("")}</tr>`;
}

function story(result: Result): string {
  const { question, passed, fault, toolCalls, answer } = result;
  const calls = toolCalls.map(({ name, args, result }) => {
    return `<pre>${escape(`${name} ${JSON.stringify(args)}\n${result}`)}</pre>`;
  });
  const said = answer.trim()
    ? `<span class="quiet">Answer:</span> ${escape(answer)}`
    : '<span class="quiet">No answer</span>';
  return `<details${passed ? "" : " open"}><summary>${escape(question)}</summary>
${fault ? `<p class="fault">${escape(fault)}</p>` : ""}${calls.join("")}
<p>${said}</p><p class="quiet">${escape(cost(result))}</p></details>`;
}

function cost(result: Result): string {
  const { kind, seconds, trace } = result;
  const { tokensIn, tokensOut } = summarise([result]);
  const calls = `${trace.length} model ${trace.length === 1 ? "call" : "calls"}`;
  const model = trace.length ? [calls, `${tokensIn} tokens in, ${tokensOut} out`] : [];
  return [kind, `${seconds} s`, ...model].join(" · ");
}

// The starters on the site: their zips, and their sections of a lesson's page.
import type { Lesson } from "../../lib/kit/lesson/notebook.ts";
import type { Site, SiteFile } from "../generate/site.ts";
import { lessonUrl } from "../generate/urls.ts";
import { fold, foldedFile } from "../pages/lesson-cells.ts";
import type { LessonLink } from "../pages/lesson.ts";
import { renderCode } from "../render/code.ts";
import type { PageContext } from "../render/context.ts";
import { html, type Html } from "../render/html.ts";
import { renderHeading, renderMarkdown } from "../render/markdown.ts";
import { SCRIPT, type Files } from "./follow.ts";
import { AGENT_FILE, AGENT_NOTES, endsPartOne, oneFileAgent } from "./one-file.ts";
import { PULL, zipOf, type Project } from "./project.ts";
import { starterOf } from "./starter.ts";

const starterUrl = (lesson: Lesson): string => `${lessonUrl(lesson)}${lesson.slug}-starter.zip`;
const agentUrl = (lesson: Lesson): string => `${lessonUrl(lesson)}local-agent.zip`;

export const starterLink: LessonLink = (lesson) => ({
  url: `${lessonUrl(lesson)}#run-it-in-your-own-project`,
  text: "Run it as a script",
});

export async function starterZips({ lessons, chosen }: Site): Promise<SiteFile[]> {
  const files: SiteFile[] = [];
  for (const lesson of chosen) {
    files.push({ path: starterUrl(lesson), body: zipOf(await starterOf(lesson)) });
    if (endsPartOne(lesson, lessons)) {
      files.push({ path: agentUrl(lesson), body: zipOf(oneFileAgent()) });
    }
  }
  return files;
}

const downloadButton = (url: string, text: string, { root }: PageContext): Html =>
  html`<p><a class="button primary" href="${root}${url}" download>${text}</a></p>`;

function starterFile(name: string, note: string, { files }: Project): Html {
  const source = String(files.get(name)).trimEnd();
  return foldedFile(
    name,
    `${note}, ${source.split("\n").length} lines`,
    renderCode(source, name.split(".").at(-1)!, { label: name }),
  );
}

/** They would take a page far over its budget, so client.ts fetches one when it is asked for. */
function otherFiles(files: Files, context: PageContext): Html {
  const others = [...files].filter(([path]) => path.includes("/"));
  const texts = others.filter(([path]) => /\.(m?[jt]s|md|csv|tsv|jsonl?|txt)$/.test(path));
  const links = texts
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([path, body]) => {
      const url = context.root + context.site.addMedia(Buffer.from(body), ".txt");
      return html`<li><a href="${url}">${path}</a></li>`;
    });
  const rest = others.length - texts.length;
  return fold(
    "starter-files",
    html`What it imports and reads <small>${others.length} files</small>`,
    html`<div class="sources" data-sources>
      <nav aria-label="The starter's files">
        <ul>
          ${links}
        </ul>
      </nav>
      ${rest > 0 && html`<p>Pictures and other files that are not text (${rest}) are in the zip.</p>`}
      <div hidden>${renderCode("", "text", { label: "this file" })}</div>
    </div>`,
  );
}

export async function starterSection(lesson: Lesson, context: PageContext): Promise<Html> {
  const starter = await starterOf(lesson);
  const { name, commands, notes, files } = starter;
  return html`${renderHeading(context, 2, "Run it in your own project")}
    <p>
      The cells import from the course's <code>lib/</code>, which your project does not have. The
      starter holds this lesson's code as one script, with the files, data and package list that it
      needs. Unzip it anywhere that has Node${commands.includes(PULL) && " and Ollama"}.
    </p>
    ${downloadButton(starterUrl(lesson), "Download the starter", context)}
    ${renderCode([`cd ${name}`, ...commands].join("\n"), "sh")}
    ${renderMarkdown(notes.join("\n\n"), context)}
    <div class="files">
      ${starterFile(SCRIPT, "the lesson as a script", starter)}
      ${starterFile("package.json", "only the packages that it uses", starter)}
      ${otherFiles(files, context)}
    </div>`;
}

export function oneFileSection(lesson: Lesson, context: PageContext): Html | undefined {
  if (!endsPartOne(lesson, context.site.lessons)) return undefined;
  const { source, fromScratch } = oneFileAgent();
  return html`${renderHeading(context, 2, "The whole agent in one file")}
    <p>
      Here is part 1 with nothing hidden: the four tools, the graph and the plan, in
      ${source.trimEnd().split("\n").length} lines that import only npm packages. It leaves out the
      retries and most of the checks of <code>projects/agent</code>. Save it in an empty folder as
      <code>${AGENT_FILE}</code>, and run the commands there.
    </p>
    <div class="one-file">${renderCode(source.trimEnd(), "ts", { label: AGENT_FILE })}</div>
    ${renderCode(fromScratch.join("\n"), "sh")} ${renderMarkdown(AGENT_NOTES, context)}
    ${downloadButton(agentUrl(lesson), "Download it with the sample data", context)}`;
}

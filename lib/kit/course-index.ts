// Keeps a Chroma collection equal to COURSES_FILE, embedding only the rows that changed.
import { createHash } from "node:crypto";
import type { Collection } from "chromadb";
import { embed } from "../embeddings.ts";
import { about, type Course } from "../ranking.ts";
import {
  batches,
  deleteRecords,
  openCollection,
  storedMetadata,
  upsertRecords,
  whileUpdating,
  type StoredRecord,
} from "./collections.ts";
import { settings } from "./settings.ts";

/** Each batch is stored at once, so an interrupted run loses no more than this. */
const BATCH = 64;

/** What each collection was last made equal to. readCourses keeps its array while the file is unchanged. */
const synced = new Map<string, Course[]>();

/** The collection of COURSES_FILE, brought up to date with `courses`, its rows. */
export async function courseCollection(courses: Course[]): Promise<Collection> {
  const collection = await openCollection({
    kind: "courses",
    model: settings.embedModel,
    source: JSON.stringify([settings.coursesFile, settings.coursesColumns]),
  });
  if (synced.get(collection.id) !== courses) {
    synced.delete(collection.id);
    await syncCourses(collection, courses);
    synced.set(collection.id, courses);
  }
  return collection;
}

const fingerprint = (course: Course): string =>
  createHash("sha256")
    .update(`${course.level}\n${about(course)}`)
    .digest("base64url");

/** Embeds new and changed rows, and deletes those that are gone. */
export function syncCourses(
  collection: Collection,
  courses: Course[],
): Promise<{ embedded: number; deleted: number }> {
  return whileUpdating(collection, async () => {
    const stored = await storedMetadata(collection);
    const codes = new Set(courses.map(({ code }) => code));
    const gone = [...stored.keys()].filter((code) => !codes.has(code));
    await deleteRecords(collection, gone);

    const changed = courses.filter((one) => stored.get(one.code)?.hash !== fingerprint(one));
    const report = progress(changed.length);
    for (const batch of batches(changed, BATCH)) {
      const records: StoredRecord[] = [];
      // One text per call: a quantised model's vectors shift a little with their batch mates.
      for (const course of batch) {
        const metadata = { level: course.level.toLowerCase(), hash: fingerprint(course) };
        records.push({ id: course.code, embedding: await embed(about(course)), metadata });
      }
      await upsertRecords(collection, records);
      report(batch.length);
    }
    return { embedded: changed.length, deleted: gone.length };
  });
}

/** Reports on stderr every few seconds. A job of a batch or two passes in silence. */
function progress(total: number): (more: number) => void {
  let [done, shownAt] = [0, 0];
  return (more) => {
    done += more;
    if (settings.unattended || total <= 2 * BATCH) return;
    if (done < total && Date.now() - shownAt < 3000) return;
    shownAt = Date.now();
    console.error(`Indexing ${settings.coursesSubject}: ${done} of ${total} rows`);
  };
}

// Real ffmpeg, Tesseract, Whisper and yt-dlp. Only the vision model is a stub.
import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text as bodyOf } from "node:stream/consumers";
import { after, describe, test } from "node:test";
import fc from "fast-check";
import sharp from "sharp";
import { root } from "../../../lib/kit/system/settings.ts";
import { program } from "../../../projects/generalist/extras/programs.ts";
import { runProgram } from "../../../lib/kit/system/run-program.ts";
import { stillRuns } from "../../../projects/generalist/media/frames.ts";
import * as media from "../../../projects/generalist/media/index.ts";
import { asText, withTesseract } from "../../../projects/generalist/media/ocr.ts";
import { loudness, nextCut } from "../../../projects/generalist/media/pauses.ts";

const scratch = mkdtempSync(join(tmpdir(), "media-"));
after(() => rmSync(scratch, { recursive: true }));
process.env.VISION_MODEL = "";

const sample = (name) => join(root, "data", "media", name);
const crab = join(root, "images", "crab.jpg");
const saved = async (name, picture) => (
  await picture.toFile(join(scratch, name)),
  join(scratch, name)
);

async function made(name, ...flags) {
  await runProgram([...(await program("ffmpeg")), ...flags, join(scratch, name)], { seconds: 300 });
  return join(scratch, name);
}

function withSettings(t, values) {
  const before = Object.fromEntries(
    Object.keys(values).map((name) => [name, process.env[name] ?? ""]),
  );
  Object.assign(process.env, values);
  t.after(() => Object.assign(process.env, before));
}

async function serve(t, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as any).port}`;
}

describe("a picture", () => {
  test("gives its text row by row, also when light on dark or saved sideways", async () => {
    const timetable = () => sharp(sample("timetable.png"));
    const dark = await saved("dark.webp", timetable().negate({ alpha: false }));
    const sideways = await saved(
      "sideways.jpg",
      timetable().rotate(270).withMetadata({ orientation: 6 }),
    );
    await withTesseract(async (read) => {
      for (const path of [dark, sideways])
        assert.match(asText(await read(path)), /^Seal Island 11:10 3 14\.80$/m, path);
    });
  });

  test("without text refuses a question that needs a vision model", async () => {
    const small = await saved("crab.jpg", sharp(crab).resize(200));
    await assert.rejects(
      media.lookAtPicture(small, "How many legs are there?"),
      /no text.*VISION_MODEL/,
    );
  });

  test("goes upright to a vision model, and to no model that cannot see", async (t) => {
    const chats: any[] = [];
    const host = await serve(t, async (request, response) => {
      const sent = JSON.parse((await bodyOf(request)) || "{}");
      if (sent.model === "absent")
        return response.writeHead(404).end(`{"error":"model 'absent' not found"}`);
      if (request.url === "/api/show") {
        return response.end(
          JSON.stringify({
            capabilities: sent.model === "blind" ? ["completion"] : ["completion", "vision"],
          }),
        );
      }
      if (request.url === "/api/chat") chats.push(sent);
      const message = { role: "assistant", content: "<think>Hm.</think>\nRed." };
      response.end(
        `${JSON.stringify({ model: sent.model, message, done: true, done_reason: "stop" })}\n`,
      );
    });
    withSettings(t, { OLLAMA_HOST: host, VISION_MODEL: "eyes" });
    const turned = await saved(
      "turned.jpg",
      sharp(crab).resize(2000, 1000).withMetadata({ orientation: 6 }),
    );
    assert.equal(await media.lookAtPicture(turned, "What colour is it?"), "Red.");
    const [{ messages, think }] = chats;
    const { width, height } = await sharp(
      Buffer.from(messages.flatMap(({ images }) => images ?? [])[0], "base64"),
    ).metadata();
    assert.deepEqual([width, height, think], [512, 1024, false]);
    assert.match(messages.at(-1).content, /^What colour is it\?/);

    process.env.VISION_MODEL = "blind";
    await assert.rejects(media.lookAtPicture(crab, "What is it?"), /does not say that it can see/);
    process.env.VISION_MODEL = "absent";
    await assert.rejects(media.lookAtPicture(crab, "What is it?"), /ollama pull absent/);
    assert.equal(chats.length, 1);

    process.env.VISION_MODEL = "eyes";
    assert.match(
      await media.lookAtPicture(sample("timetable.png"), "What is the fare?"),
      /^Red\.\nText in the picture:\n.*Seal Island 11:10 3 14\.80/s,
    );
    const slide = await made("slide.mp4", "-ss", "9", "-i", sample("island.mp4"), "-t", "1", "-an");
    for (const [model, isAsked] of Object.entries({ eyes: true, "smolvlm:256m": false })) {
      process.env.VISION_MODEL = model;
      assert.match(await media.watchVideo(slide, "Which code?"), /On screen: .*4071 \/ Red\./);
      assert.equal(chats.at(-1).messages.at(-1).content.includes("Which code?"), isAsked, model);
    }
    const animation = await made("two.gif", "-f", "lavfi", "-i", "testsrc=s=64x64:r=1:d=2");
    assert.match(
      await media.lookAtPicture(animation, "What is it?"),
      /^Red\.\n.*first of its 2 pages/s,
    );
  });
});

describe("a recording", () => {
  test("gives the same sound in any format and at any rate, whatever it is called", async () => {
    const original = await media.readSound(sample("message.mp3"));
    for (const [name, ...flags] of [
      ["phone.wav", "-ar", "8000", "-c:a", "pcm_mulaw"],
      ["-odd näme %d.txt", "-ar", "96000", "-f", "flac"],
      ["recorder.webm", "-live", "1"],
    ]) {
      const path = await made(name, "-i", sample("message.mp3"), ...flags);
      const sound = await media.readSound(path);
      const { seconds, hasVideo } = await media.probe(path);
      assert.ok(Math.abs(sound.length / original.length - 1) < 0.01, name);
      assert.ok(Math.abs(loudness(sound) / loudness(original) - 1) < 0.1, name);
      assert.ok(Math.abs(seconds - original.length / media.SAMPLE_RATE) < 0.3 && !hasVideo, name);
    }
  });

  test("is heard to its end, with times that count from its start", async () => {
    // Five minutes are read at a time, so this speech lies across a seam.
    const late = await made(
      "late.wav",
      "-i",
      sample("message.mp3"),
      "-af",
      "aresample=8000,adelay=296000:all=1",
      "-ac",
      "1",
    );
    const moments = await media.transcribe(late);
    assert.match(
      moments.map(({ text }) => text).join(" "),
      /harbou?r office.*(40|forty) minutes late.*warm coat/i,
    );
    assert.ok(moments[0].start > 295 && moments[0].start < 298, `${moments[0].start}`);
  });

  test("is heard on its second track, if the main one is silent", async () => {
    const inputs = ["-f", "lavfi", "-i", "anullsrc", "-i", sample("message.mp3")];
    const flags = [
      "-map",
      "0",
      "-map",
      "1",
      "-t",
      "4",
      "-c:a",
      "flac",
      "-disposition:a:0",
      "default",
    ];
    assert.match(
      await media.listenTo(await made("two.mka", ...inputs, ...flags)),
      /harbou?r office/i,
    );
  });

  test("of silence is not given words", async () => {
    const silence = await made("silence.wav", "-f", "lavfi", "-i", "anullsrc", "-t", "3");
    assert.match(await media.listenTo(silence), /^No speech/);
  });

  test("is cut in its pause", () => {
    const noise = Float32Array.from({ length: 31 * media.SAMPLE_RATE }, (_, i) => Math.sin(i));
    fc.assert(
      fc.property(
        fc.integer({ min: 18 * media.SAMPLE_RATE, max: 27 * media.SAMPLE_RATE }),
        (pause) => {
          const sound = noise.slice().fill(0, pause, pause + media.SAMPLE_RATE / 2);
          return sound[nextCut(sound)] === 0;
        },
      ),
      { seed: 1, numRuns: 8 },
    );
  });

  test("that is missing, empty, too long or a playlist is refused with the reason", async () => {
    const written = (name, text) => (writeFileSync(join(scratch, name), text), join(scratch, name));
    copyFileSync(sample("message.mp3"), join(scratch, "other.mp3"));
    const long = await made(
      "long.mkv",
      "-f",
      "lavfi",
      "-i",
      "color=s=16x16:r=1/3600",
      "-t",
      "18000",
      "-c:v",
      "mjpeg",
    );
    for (const [path, reason] of [
      [join(scratch, "absent.mp3"), /no file/],
      [written("empty.mp3", ""), /is empty/],
      [written("page.mp3", "<html>Sign in</html>"), /cannot be read as sound or video/],
      [
        written("list.mp4", "ffconcat version 1.0\nfile other.mp3\n"),
        /cannot be read as sound or video/,
      ],
      [long, /limit is 3:00:00/],
    ] as const) {
      await assert.rejects(media.listenTo(path), reason, path);
    }
  });
});

describe("a video", () => {
  test("is one timeline of what is said and shown", async () => {
    const timeline = await media.watchVideo(sample("island.mp4"));
    assert.match(timeline, /^A video of 0:12\./);
    assert.match(
      timeline,
      /\[0:04\] The picture looks most like a crab[^]*\[0:08\] On screen: .*4071[^]*Said: .*code opens/,
    );
  });

  test("gives its frame when it is a camcorder's stream, which has no index", async () => {
    const input = ["-f", "lavfi", "-i", "color=red:s=64x64:r=25:d=2"];
    const path = await made(
      "00001.MTS",
      ...input,
      "-c:v",
      "mpeg2video",
      "-g",
      "100",
      "-f",
      "mpegts",
    );
    const { frames } = await media.sampleFrames(path, scratch);
    assert.equal(frames.length, 1);
    assert.ok((await sharp(frames[0].path).stats()).dominant.r > 200);
  });

  test("keeps a view in which little changed, and spreads too many over its length", () => {
    const view = (marks) => new Uint8Array(1000).fill(255, 0, marks);
    assert.deepEqual(stillRuns([0, 1, 8, 8, 0].map(view), 12).runs, [
      [0, 1],
      [2, 3],
      [4, 4],
    ]);
    const { runs, all } = stillRuns(
      Array.from({ length: 90 }, (_, i) => view(i * 10)),
      3,
    );
    assert.deepEqual([runs.map(([first]) => first), all], [[0, 30, 60], 90]);
  });

  test("is fetched from its page by yt-dlp, but only with leave", async (t) => {
    let requests = 0;
    const host = await serve(t, (request, response) => {
      requests++;
      if (request.url === "/clip.mp4")
        return response
          .writeHead(200, { "content-type": "video/mp4" })
          .end(readFileSync(sample("island.mp4")));
      response
        .writeHead(200, { "content-type": "text/html" })
        .end('<title>../Trip</title><video src="/clip.mp4"></video>');
    });
    const fetchIt = () => media.downloadVideo(`http://${host}/trip`, scratch);
    withSettings(t, { WEB: "off", WEB_ALLOW: "" });
    await assert.rejects(fetchIt(), /web is off/);
    process.env.WEB = "wikipedia";
    await assert.rejects(fetchIt(), /not the page of a video.*WEB_ALLOW/);
    assert.equal(requests, 0);
    process.env.WEB_ALLOW = host;
    const path = await fetchIt();
    assert.ok(path.startsWith(scratch));
    assert.deepEqual(readFileSync(path), readFileSync(sample("island.mp4")));
  });

  test("page is told from other addresses by its text alone", () => {
    const pages = [
      "https://www.youtube.com/watch?t=1&v=abc",
      "https://youtu.be/abc",
      "https://vimeo.com/1",
    ];
    const others = [
      "https://youtube.com.example.test/watch?v=a",
      "https://youtube.com/playlist?list=a",
      "https://a@youtu.be/abc",
      "--version",
    ];
    assert.deepEqual([...pages, ...others].filter(media.isVideoPage), pages);
  });
});

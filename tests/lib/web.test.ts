// Every connection here goes to a server of this file's own, on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, beforeEach, describe, test } from "node:test";
import { brotliCompressSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { readableText } from "../../lib/kit/documents/html.ts";
import { isAllowed, isPublic } from "../../lib/kit/web/address.ts";
import { guardedFetch } from "../../lib/kit/web/fetch.ts";
import { shortlist } from "../../lib/kit/web/shortlist.ts";
import { excerpt, fetchPage, findPages, readPage, searchWeb } from "../../lib/web.ts";
import { makePdf } from "../../scripts/samples/make-pdf.ts";

let requests = [];
let connections = 0;
let handle;
const server = createServer((request, response) => {
  const url = new URL(request.url, `http://${request.headers.host}`);
  requests.push(url);
  handle(response, url, request);
}).on("connection", () => connections++);
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close().closeAllConnections());

const { port } = server.address();
const own = `http://127.0.0.1:${port}`;
const site = `http://site.test:${port}`;
const resolver = async () => [{ address: "127.0.0.1" }];
const open = { resolver, allow: ["site.test"] };

beforeEach(() => {
  [requests, connections] = [[], 0];
  handle = (response) => response.end("hello");
  Object.assign(process.env, { WEB: "off", WEB_ALLOW: "", SEARXNG_URL: own, WIKIPEDIA_URL: own });
});

function serve(body, headers = {}, status = 200) {
  handle = (response) => response.writeHead(status, headers).end(body);
}

describe("addresses, judged as text and never dialled", () => {
  const byte = fc.integer({ min: 0, max: 255 });

  test("private ranges are private in every spelling", () => {
    const start = fc.oneof(
      fc.tuple(fc.constantFrom(0, 10, 127, 224, 255), byte),
      fc.tuple(fc.constant(172), fc.integer({ min: 16, max: 31 })),
      fc.tuple(fc.constant(100), fc.integer({ min: 64, max: 127 })),
      fc.constantFrom([192, 168], [169, 254]),
    );
    const property = fc.property(start, byte, byte, ([a, b], c, d) => {
      const spellings = ["", "::", "::ffff:", "64:ff9b::"].map((p) => `${p}${a}.${b}.${c}.${d}`);
      assert.deepEqual(spellings.filter(isPublic), []);
    });
    fc.assert(property, { seed: 1 });
    const others = ["::", "::1", "fe80::1", "fe80::1%eth0", "fd00::1", "ff02::1", "2002:7f00:1::"];
    assert.deepEqual([...others, "", "site.test"].filter(isPublic), []);
  });

  test("their neighbours are public", () => {
    const neighbours = ["9.255.255.255", "11.0.0.0", "172.15.0.1", "172.32.0.1", "100.128.0.1"];
    for (const address of [...neighbours, "2a00::1", "64:ff9b::11.0.0.1"]) {
      assert.ok(isPublic(address), address);
    }
  });

  test("a name is allowed whole, on one port or on all", () => {
    const allowed = (url) => isAllowed(new URL(url), ["Wiki.lan", "box:80"]);
    const good = ["http://wiki.lan:81", "http://box"];
    const bad = ["http://a.wiki.lan", "http://wiki.lan.test", "http://box:81", "https://box"];
    assert.deepEqual([...good, ...bad].filter(allowed), good);
  });
});

describe("guardedFetch", () => {
  test("refuses a name or a number that leads to this machine, before connecting", async () => {
    for (const host of ["site.test", "127.0.0.1", "127.1", "2130706433", "0x7f.1"]) {
      await assert.rejects(guardedFetch(`http://${host}:${port}`, { resolver }), /private address/);
    }
    assert.equal(connections, 0);
  });

  test("dials the address that it checked, with no second lookup", async () => {
    let lookups = 0;
    serve("hello", { "content-type": 'Text/Plain; charset="UTF-8"' });
    const counting = () => (lookups++, resolver());
    const fetched = await guardedFetch(`${site}/a#b`, { ...open, resolver: counting });
    const bytes = Buffer.from("hello");
    assert.deepEqual(fetched, { url: `${site}/a`, type: "text/plain", charset: "utf-8", bytes });
    assert.deepEqual([lookups, requests[0].hostname], [1, "site.test"]);
  });

  test("checks each redirect", async () => {
    for (const [location, refusal] of [
      [`http://inner.test:${port}/`, /inner\.test.* is a private address/],
      [own, /private address/],
      ["data:text/plain,hello", /not a web address/],
    ]) {
      requests = [];
      serve("", { location }, 302);
      await assert.rejects(guardedFetch(site, open), refusal);
      assert.equal(requests.length, 1);
    }
  });

  test("follows five redirects and no more", async () => {
    handle = (response, { pathname }) => {
      const left = Number(pathname.slice(1));
      response.writeHead(left ? 301 : 200, { location: `/${left - 1}` }).end();
    };
    assert.equal((await guardedFetch(`${site}/5`, open)).url, `${site}/0`);
    await assert.rejects(guardedFetch(`${site}/6`, open), /redirects more than 5 times/);
  });

  test("takes only http and https, with no login", async () => {
    for (const url of ["data:text/plain,a", `ftp://site.test:${port}`, "site.test", ""]) {
      await assert.rejects(guardedFetch(url, open), /not a web address/);
    }
    await assert.rejects(guardedFetch(site.replace("//", "//me:pw@"), open), /user name/);
    assert.equal(connections, 0);
  });

  test("limits the size as declared, as streamed and as unpacked", async () => {
    const big = Buffer.alloc(5000, "a");
    for (const [body, headers] of [
      [big, { "content-length": big.length }],
      [big, {}],
      [gzipSync(big), { "content-encoding": "gzip" }],
      [brotliCompressSync(big), { "content-encoding": "br" }],
    ]) {
      serve(body, headers);
      await assert.rejects(guardedFetch(site, { ...open, maxBytes: 4999 }), /over the limit/);
      assert.deepEqual((await guardedFetch(site, { ...open, maxBytes: 5000 })).bytes, big);
    }
  });

  test("gives up on a silent resolver, a silent server and a body that never ends", async () => {
    const brief = { ...open, timeoutMs: 100 };
    const never = () => new Promise(() => {});
    await assert.rejects(guardedFetch(site, { ...brief, resolver: never }), /took more than/);
    for (handle of [() => {}, (response) => response.write("a")]) {
      await assert.rejects(guardedFetch(site, brief), /took more than 0.1 seconds/);
    }
  });

  test("never passes off half a page as whole, and obeys its caller's signal", async () => {
    handle = (response) => response.write("half", () => response.destroy());
    await assert.rejects(guardedFetch(site, open), /cannot be reached/);
    const stop = new AbortController();
    handle = () => stop.abort();
    await assert.rejects(guardedFetch(site, { ...open, signal: stop.signal }), {
      name: "AbortError",
    });
  });
});

describe("the WEB setting", () => {
  test("unset, neither tool opens a connection, even to an allowed host", async () => {
    Object.assign(process.env, { WEB: "", WEB_ALLOW: "127.0.0.1" });
    await assert.rejects(searchWeb.invoke({ query: "ferry" }), /The web is off/);
    await assert.rejects(fetchPage.invoke({ url: own }), /The web is off/);
    assert.equal(connections, 0);
    process.env.WEB = "Wikipedia";
    assert.equal(await fetchPage.invoke({ url: own }), `[${own}/]\nhello`);
  });

  test("sample reaches the bundled site and nothing else", async () => {
    Object.assign(process.env, { WEB: "sample", WEB_ALLOW: "127.0.0.1" });
    await assert.rejects(fetchPage.invoke({ url: own }), /out of reach/);
    assert.equal(connections, 0);
    assert.match(await searchWeb.invoke({ query: "Corncrake" }), /^\[http:\S+\/corncrake\]\nCorn/);
    assert.equal(await searchWeb.invoke({ query: "zebras" }), 'No page matches "zebras".');
    assert.equal((await findPages("ferry", 9)).length, 9, "three pages of results");
    const fares = await fetchPage.invoke({ url: "http://almanac.test/ferry" });
    assert.match(fares, /^\[http:\/\/almanac.test\/ferries\][^]+^Ronsay \| Corncrake \| 95/m);
  });

  test("every sample page reads as its article alone, and its links work", async () => {
    process.env.WEB = "sample";
    const paths = new Set(["/"]);
    for (const path of paths) {
      const html = (await guardedFetch(`http://almanac.test${path}`)).bytes.toString();
      for (const [, href] of html.matchAll(/href="(.+?)"/g)) paths.add(href);
      assert.doesNotMatch(readableText(html), /cookies|Advertisement/, path);
    }
    assert.ok(paths.size > 15);
  });

  test("naming a provider does not open it to fetch_page", async () => {
    process.env.WEB = "searxng";
    await assert.rejects(fetchPage.invoke({ url: own }), /private address.*WEB_ALLOW/);
  });
});

describe("Wikipedia", () => {
  beforeEach(() => void (process.env.WEB = "wikipedia"));
  const hit = (title) => ({
    ns: 0,
    title,
    pageid: 1,
    snippet: 'A <span class="searchmatch">puffin</span>&#039;s &quot;bill&quot;',
  });
  const reply = (titles, sroffset?) =>
    JSON.stringify({
      batchcomplete: true,
      continue: sroffset && { sroffset, continue: "-||" },
      query: { searchinfo: { totalhits: 3 }, search: titles.map(hit) },
    });

  test("follows continue, and gives plain snippets and article addresses", async () => {
    handle = (response, { searchParams }, { headers }) => {
      assert.match(headers["user-agent"], /LocalAgentsWorkbook/);
      const first = searchParams.get("sroffset") === "0";
      response.end(first ? reply(["Atlantic puffin", "AC/DC"], 2) : reply(["Why? & Co"]));
    };
    const found = await findPages("puffins & auks?");
    assert.deepEqual(
      found.map(({ url }) => url.replace(own, "")),
      ["/wiki/Atlantic_puffin", "/wiki/AC/DC", "/wiki/Why%3F_%26_Co"],
    );
    assert.equal(found[0].snippet, `A puffin's "bill"`);
    assert.equal(requests[0].searchParams.get("srsearch"), "puffins & auks");
  });

  test("tells no results from a refusal and from a sign-in page", async () => {
    serve(reply([]));
    assert.deepEqual(await findPages("puffin"), []);
    serve(JSON.stringify({ error: { code: "cirrussearch-query-too-long", info: "Too long." } }));
    await assert.rejects(findPages("puffin"), /refused the search \(Too long/);
    serve("<html>Sign in to the guest network");
    await assert.rejects(findPages("puffin"), /did not answer with search results/);
  });

  test("tries again when busy, but not for ever and not after a long wait", async () => {
    const limited = (response) => response.writeHead(429, { "retry-after": "0" }).end();
    const busy = (response) => response.end('{"error":{"code":"ratelimited"}}');
    const turns = [busy, limited, (response) => response.end(reply(["Puffin"]))];
    handle = (response) => turns.shift()(response);
    assert.equal((await findPages("puffin")).length, 1);
    [handle, requests] = [limited, []];
    await assert.rejects(findPages("puffin"), /Wikipedia is busy/);
    assert.equal(requests.length, 3);
    serve("", { "retry-after": "600" }, 429);
    await assert.rejects(findPages("puffin"), /Try again in 600 seconds.*WIKIPEDIA_CONTACT/);
  });

  test("gets the contact address, which no other site does", async (t) => {
    process.env.WIKIPEDIA_CONTACT = "zoë@example.org";
    t.after(() => delete process.env.WIKIPEDIA_CONTACT);
    const agents = [];
    handle = (response, _url, { headers }) => {
      agents.push(headers["user-agent"]);
      response.end(reply([]));
    };
    await findPages("puffin");
    process.env.WIKIPEDIA_URL = "https://de.wikipedia.org";
    t.after(() => (process.env.WIKIPEDIA_URL = own));
    await guardedFetch(own, { allow: [new URL(own).host] });
    assert.match(agents[0], /\(zo%C3%AB@example\.org\)/);
    assert.doesNotMatch(agents[1], /example/);
  });
});

describe("SearXNG", () => {
  beforeEach(() => void (process.env.WEB = "searxng"));
  const reply = (urls, unresponsive_engines = []) =>
    JSON.stringify({
      query: "q",
      results: urls.map((url) => ({ url, title: "A\u001b[0m\ntitle", engine: "bing" })),
      answers: [],
      infoboxes: [],
      unresponsive_engines,
    });

  test("pages until nothing is new, and keeps only web pages", async () => {
    const a = `${site}/a`;
    const b = `${site}/b`;
    handle = (response, { searchParams }) =>
      response.end(reply(searchParams.get("pageno") === "1" ? [a, null, "magnet:?x"] : [a, b]));
    const title = "A [0m title";
    assert.deepEqual(await findPages("!!g puffin"), [
      { title, url: a, snippet: "" },
      { title, url: b, snippet: "" },
    ]);
    assert.equal(requests.length, 3);
    assert.equal(requests[0].search, "?q=g+puffin&format=json&pageno=1");
  });

  test("keeps the first page when the second is rate limited", async () => {
    handle = (response) =>
      requests.length === 1
        ? response.end(reply([site]))
        : response.writeHead(429, { "retry-after": "60" }).end();
    assert.equal((await findPages("puffin")).length, 1);
  });

  test("names failed engines, JSON switched off and a missing address", async () => {
    serve(reply([]));
    assert.deepEqual(await findPages("puffin"), []);
    serve(reply([], [["brave", "too many requests"]]));
    await assert.rejects(findPages("puffin"), /brave: too many requests/);
    serve("", {}, 403);
    await assert.rejects(findPages("puffin"), /Add json to search.formats/);
    process.env.SEARXNG_URL = "";
    await assert.rejects(findPages("puffin"), /SEARXNG_URL is not set/);
  });
});

describe("reading a page", () => {
  const read = async (body, type?) => {
    serve(body, type ? { "content-type": type } : {});
    return (await readPage(site, open)).text;
  };

  test("decodes by the header, the meta tag or the bytes", async () => {
    const latin = (text) => Buffer.from(text, "latin1");
    assert.equal(await read(latin("<p>caf\xe9 \x80"), "text/html; charset=iso-8859-1"), "café €");
    assert.equal(await read(latin("<meta charset=windows-1251><p>\xe4\xe0"), "text/html"), "да");
    assert.equal(await read("<p>café", "text/html; charset=iso-8859-1"), "café");
    assert.equal(await read("<p>no type"), "no type");
  });

  test("reads a PDF under any type, and names what it cannot read", async () => {
    assert.equal(await read(makePdf([[[72, 200, "Tides"]]]), "application/octet-stream"), "Tides");
    await assert.rejects(read("x", "image/png"), /not a page or a document \(image\/png\)/);
    const shell = "<html><body><div id=app></div><script>start()</script></body></html>";
    await assert.rejects(read(shell, "text/html"), /no text that can be read/);
    await assert.rejects(read("<div>".repeat(500_000), "text/html"), /nested too deeply/);
    const deep = `<html><body>${"<div>".repeat(600)}Deep`;
    assert.equal(await read(deep, "text/html"), "Deep");
  });

  test("a long page gives the part that was asked about, wherever it stands", async () => {
    process.env.WEB = "sample";
    const { text } = await readPage("http://almanac.test/history");
    assert.match(await excerpt(text, "Who owns the land now?", 1), /last private owner/);
    assert.match(await excerpt(text), /^People have lived[^]{1000,1800}\[The page goes on.\]$/);
    assert.deepEqual(shortlist(["one", "two", "three", "puffins"], "puffin", 2), [
      "one",
      "puffins",
    ]);
  });
});

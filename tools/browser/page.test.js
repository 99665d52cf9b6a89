// Drives `--format html` in headless Chromium. RELNOTE names the binary and CHROMIUM the browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = join(import.meta.dirname, "../..");
const binary = process.env.RELNOTE ?? join(root, "target/debug/relnote");
const onPath = ["chromium", "google-chrome", "chromium-browser"]
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath, args: ["--disable-quic"] });
const scratch = mkdtempSync(join(tmpdir(), "relnote-"));
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

const UPGRADE = [join(root, "fixtures/CHANGELOG"), "--since", "v1.1.1", "--until", "v1.2.0"];
const PHONE = { viewport: { width: 360, height: 640 } };
const note = (_, n) => `- Fixed leak${n}x in the gear pool of a drained node. (#${n + 1}, @dev-a) [SIG S${n % 20}]\n`;
const many = (length) => Array.from({ length }, note).join("");
let pages = 0;

async function open(args, { input = "", ...options } = {}) {
  const file = join(scratch, `${++pages}.html`);
  execFileSync(binary, ["render", ...args, "--format", "html", "-o", file], { input, stdio: "pipe" });
  const page = await (await browser.newContext(options)).newPage();
  page.troubles = [];
  page.on("pageerror", (error) => page.troubles.push(error.message));
  page.on("dialog", (dialog) => (page.troubles.push("a dialog"), dialog.dismiss()));
  page.on("request", (request) => request.url().startsWith("file:") || page.troubles.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  return page;
}

const shown = (page) => page.locator(".note:not([hidden])").count();
const choice = (page, facet, value) => page.locator(`label:has([name=${facet}][value="${value}"])`);

test("search and filters narrow the notes, count them, and live in the URL", async () => {
  const page = await open(UPGRADE);
  assert.equal(await shown(page), 6);
  await choice(page, "sig", "node").click();
  assert.equal(await shown(page), 3);
  assert.equal(await choice(page, "kind", "feature").locator("small").textContent(), "1");
  assert.equal(await choice(page, "sig", "cli").locator("small").textContent(), "1");
  await page.fill("#search", "GEAR pool");
  await page.reload();
  assert.equal(await page.textContent("#count"), "1 of 6 notes; 2 urgent hidden");
  assert.equal(await page.evaluate(() => location.hash), "#sig=node&q=GEAR+pool");
  assert.equal(await page.getByRole("heading", { name: "Deprecation" }).count(), 0);
  assert.equal(await page.getByRole("link", { name: "#131" }).getAttribute("href"), "https://github.com/example/widgets/pull/131");
  await page.click("#clear");
  assert.equal(await shown(page), 6);
  assert.deepEqual(page.troubles, []);
});

test("it works by keyboard", async () => {
  const page = await open(UPGRADE);
  await page.keyboard.press("/");
  await page.keyboard.type("gear");
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Tab", "Space"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => location.hash), "#kind=bug&q=gear");
});

test("it follows the system's theme, and has a switch", async () => {
  const page = await open(UPGRADE, { colorScheme: "dark" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await background(), "rgb(18, 22, 28)");
  await page.click("#theme");
  assert.equal(await background(), "rgb(255, 255, 255)");
});

test("it fits a phone", async () => {
  const input = `- Added \`${"x".repeat(200)}\`:\n  \`\`\`\n  ${"y".repeat(200)}\n  \`\`\`\n  (#1, @dev-a) [SIG Node]\n`;
  const page = await open(["-"], { input, viewport: { width: 340, height: 640 } });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
});

test("on a phone, a note is on the first screen, filters stay in sight, and a table scrolls", async () => {
  const page = await open(UPGRADE, PHONE);
  const first = await page.locator(".note").first().boundingBox();
  assert.ok(first.y + first.height < PHONE.viewport.height);
  await page.click("#toggle");
  await choice(page, "only", "urgent").click();
  await page.click("#toggle");
  await page.locator("#chips button", { hasText: "urgent" }).click();
  assert.equal(await shown(page), 6);

  const row = (cell) => `  |${` ${cell} |`.repeat(8)}\n`;
  const input = `- Added gates:\n\n${row("GearCacheEviction")}${row("-")}${row("on")}\n  (#1, @dev-a)\n`;
  const wide = await open(["-"], { input, ...PHONE });
  assert.ok(await wide.locator("table").evaluate((table) => table.scrollWidth > 2 * table.clientWidth));
  assert.equal(await wide.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("search takes words in any order and form, and looks at labels", async () => {
  const input = [
    "### Feature",
    "- Widgets are `evicted` when their policies change. (#1, @dev-a) [SIG Node]",
    "### Bug or Regression",
    '- Fixed "gear pool" eviction. (#2, @dev-b) [SIG Apps]',
    "- Dropped a class of spurious errors. (#3, @dev-b) [SIG Apps]",
  ].join("\n");
  const page = await open(["-"], { input });
  const found = {
    eviction: [1, 2],
    "policy evict": [1],
    "`pool` 'gear'": [2],
    "“gear pool”": [2],
    drops: [3],
    classes: [3],
    bug: [2, 3],
    "sig/node": [1],
    "#2": [2],
    "(": [],
  };
  for (const [query, numbers] of Object.entries(found)) {
    await page.fill("#search", query);
    const credits = await page.locator(".note:not([hidden]) .meta").allTextContents();
    assert.deepEqual(credits.map((credit) => Number(credit.match(/\d+/))).sort(), numbers, query);
    assert.equal(await page.isVisible("#nothing"), numbers.length === 0, query);
  }
});

test("a note is counted once, however many sections list it", async () => {
  const page = await open([...UPGRADE, "--group-by", "sig"]);
  assert.equal(await shown(page), 7);
  assert.equal(await page.textContent("#count"), "6 of 6 notes, plus 1 repeat under another heading");
  assert.equal(await choice(page, "kind", "feature").locator("small").textContent(), "2");
  await choice(page, "only", "urgent").click();
  assert.equal(await page.textContent("#count"), "2 of 6 notes");
});

test("the count names all else that is shown", async () => {
  const input = [
    "# v1.2.1\n- Fixed a leak. (#21, @dev-a)",
    "# v1.2.0\nGears now turn on IPv6 networks.\n\n- Added cogs. (#20, @dev-a)",
    "# v1.1.1\n- Fixed a leak. (#11, @dev-a)",
  ].join("\n\n");
  const page = await open(["-", "--until", "v1.2.0"], { input });
  assert.equal(await page.textContent("#count"), "1 of 1 notes, plus 1 highlight, plus 1 note listed apart");
  await page.fill("#search", "leak");
  assert.equal(await page.textContent("#count"), "0 of 1 notes, plus 1 note listed apart");
});

const THEMES = [
  "# v1.1.0\n\n## What's New\n\n### Gears over IPv6\n\nGears turn on any network.",
  "- Added IPv6. (#11, @dev-a)\n\nAddresses are optional.",
  "### Faster `cogs`\n\nThey spin twice as fast.\n\n# v1.0.0\n\n- Added gears. (#1, @dev-a)\n",
].join("\n\n");

for (const flags of [[], ["--group-by", "release"], ["--since", "v1.0.0"]]) {
  test(`a theme is told, and each part of it under its headings (${flags.join(" ")})`, async () => {
    const page = await open(["-", ...flags], { input: THEMES });
    const themes = () => page.getByRole("heading", { name: /What|IPv6|cogs/ }).allTextContents();
    assert.deepEqual(await themes(), ["What's New", "Gears over IPv6", "Faster cogs"]);
    await page.fill("#search", "optional");
    assert.deepEqual(await themes(), ["What's New", "Gears over IPv6"]);
    await page.fill("#search", "faster");
    assert.ok(await page.getByText("twice as fast").isVisible());
  });
}

test("a relative link or an anchor shows its address", async () => {
  const input = "- Added [gears](../docs/gears.md), with [limits](#known-issues). (#1, @dev-a)\n";
  const page = await open(["-"], { input });
  assert.match(await page.textContent(".note"), /gears \(..\/docs\/gears.md\), with limits \(#known-issues\)\./);
});

test("a reload keeps the place", async () => {
  const input = many(600).replaceAll("node.", `node. ${"It took a while. ".repeat(30)}`);
  const page = await open(["-"], { input });
  const top = async () => {
    for (let frame = 0; frame < 6; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
    return page.locator(".note").nth(420).evaluate((item) => Math.round(item.getBoundingClientRect().top));
  };
  for (let index = 20; index <= 420; index += 50) {
    await page.locator(".note").nth(index).evaluate((item) => item.scrollIntoView({ block: "center" }));
    await top();
  }
  const before = await top();
  await page.reload();
  assert.ok(Math.abs((await top()) - before) <= 1, `${await top()} and ${before}`);
});

for (const options of [{}, PHONE]) {
  test(`nothing covers what has the focus (${options.viewport ? "phone" : "desk"})`, async () => {
    const page = await open(["-", "--repo", "example/widgets"], { input: many(60), ...options });
    if (options.viewport) await page.click("#toggle");
    await page.locator("main a").nth(60).focus();
    for (let step = 0; step < 40; step++) {
      await page.keyboard.press("Shift+Tab");
      const isOnTop = await page.evaluate(async () => {
        await new Promise(requestAnimationFrame);
        const { left, top } = document.activeElement.getBoundingClientRect();
        return document.elementFromPoint(left + 2, top + 2) === document.activeElement;
      });
      assert.ok(isOnTop, `step ${step}`);
    }
  });
}

test("Back undoes a filter, or a whole search", async () => {
  const page = await open(UPGRADE);
  await choice(page, "sig", "node").click();
  await page.locator("#search").pressSequentially("hang");
  for (const count of [3, 6]) {
    await page.goBack();
    await page.getByText(`${count} of 6 notes`).first().waitFor();
  }
});

test("filtering shows the top of the results", async () => {
  const page = await open(["-"], { input: many(400) });
  await page.evaluate(() => scrollTo(0, 9000));
  await choice(page, "sig", "s1").click();
  const first = await page.locator(".note:not([hidden])").first().boundingBox();
  const bar = await page.locator("#controls").boundingBox();
  assert.ok(first.y >= bar.y + bar.height && first.y < 300, `${first.y}`);
});

for (const landscape of [false, true]) {
  test(`in print, code wraps and the filter is stated (${landscape ? "landscape" : "portrait"})`, async () => {
    const command = `gearctl turn ${Array.from({ length: 40 }, (_, n) => `--gear=${n}`).join(" ")}`;
    const input = `${many(200)}- Zero them:\n  \`\`\`\n  ${command}\n  \`\`\`\n  (#900, @dev-a) [SIG S1]\n`;
    const page = await open(["-"], { input, colorScheme: "dark" });
    await choice(page, "sig", "s1").click();
    const pdf = await page.pdf({ landscape });
    const printed = execFileSync("pdftotext", ["-raw", "-", "-"], { input: pdf, encoding: "utf8" });
    assert.match(printed, /Filtered by SIG s1: 11 of 201 notes/);
    assert.ok(printed.replace(/\s/g, "").includes(command.replace(/\s/g, "")), printed);
    await page.emulateMedia({ media: "print" });
    const look = () => [getComputedStyle(document.body).color, document.querySelector("main").offsetLeft];
    assert.deepEqual(await page.evaluate(look), ["rgb(27, 34, 44)", 0]);
  });
}

test("an unfenced command is copied as it was typed", async () => {
  const commands = "sed -i 's/^    size: \\(\\S*\\)$/    teeth: \\1/' a.yaml\ngearctl apply \\\n  -f a.yaml";
  const input = `# v1.1.0\n\n## Upgrade steps\n\n1. Rewrite the file:\n${commands.replace(/^/gm, "   ")}\n2. Restart.\n`;
  const page = await open(["-"], { input });
  assert.equal(await page.locator(".note li").first().innerText(), `Rewrite the file:\n${commands}`);
});

test("it reads without JavaScript", async () => {
  const page = await open(UPGRADE, { javaScriptEnabled: false });
  assert.ok(await page.getByText("Gears slip on cold nodes").isVisible());
  assert.ok(await page.locator("#search").isHidden());
});

test("a note's markup stays text", async () => {
  const input = "- Fixed <script>alert(1)</script> ![x](https://example.com/x.png) [y](javascript:alert(1)) (#1, @dev-a)\n";
  const page = await open(["-"], { input });
  assert.match(await page.textContent(".note"), /Fixed <script>alert\(1\)<\/script> x y/);
  assert.equal(await page.locator("main img, main script, [href^=javascript]").count(), 0);
  assert.deepEqual(page.troubles, []);
});

test("it searches 5,000 notes", async (context) => {
  const page = await open(["-"], { input: many(5000) });
  // Reported for docs/speed.md, never asserted.
  const type = (text) =>
    page.evaluate(async (value) => {
      const start = performance.now();
      Object.assign(document.getElementById("search"), { value }).dispatchEvent(new Event("input"));
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      return Math.round(performance.now() - start);
    }, text);
  context.diagnostic(`from 5,000 notes to 1: ${await type("leak4321x")} ms`);
  assert.equal(await shown(page), 1);
  context.diagnostic(`and back: ${await type("")} ms`);
  assert.equal(await shown(page), 5000);
});

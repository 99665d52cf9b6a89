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
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Space"]) await page.keyboard.press(key);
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
  const note = (_, n) => `- Fixed leak${n}x in the gear pool of a drained node. (#${n + 1}, @dev-a) [SIG S${n % 20}]\n`;
  const page = await open(["-"], { input: Array.from({ length: 5000 }, note).join("") });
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

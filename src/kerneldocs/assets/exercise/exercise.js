// An exercise: grades the code on each case, and shows the evidence for one case at a time.

import { product } from "../map/cells.js";
import { element, fill, remark } from "./dom.js";
import { Draft } from "./draft.js";
import { hasFibers, NO_FIBERS, Runner } from "./engine.js";
import { variantOf } from "./variant.js";
import { judge, judgeCase } from "./verdict.js";
import { Workbench } from "./workbench.js";

class Exercise extends Workbench {
  #blankRows;

  prepare() {
    const { id, starter, program, needsBarriers } = this.settings;
    this.draft = new Draft(this.store, id, starter);
    this.program = program;
    this.#blankRows = [...this.find("cases").rows];
    this.find("solved").hidden = !this.store.isSolved(id);
    if (needsBarriers && !hasFibers()) {
      this.say(`This exercise needs a newer browser.\nIt cannot run here: ${NO_FIBERS}.`, "notice");
    }
  }

  clearResults() {
    super.clearResults();
    this.find("cases").replaceChildren(...this.#blankRows);
  }

  async execute(attempt) {
    const { cases } = this.settings;
    const results = [];
    for (const finish of await this.#startCases(attempt)) {
      results.push(await finish());
      if (results.at(-1).faults.some(({ kind }) => kind === "stopped")) break;
    }
    attempt.runner.signal.throwIfAborted();

    const { kind, summary } = judge(results, cases.length);
    const passed = !kind;
    this.find("cases").replaceChildren(
      ...cases.map(({ name }, number) => this.#row(name, results, number)),
    );
    const shown = Math.max(
      0,
      results.findIndex(({ faults }) => faults.length),
    );
    this.#select(results, shown);
    if (passed) this.#reward();
    this.say(summary, passed ? "passed" : "failed");
    return results[shown].faults;
  }

  /** Returns, for each case, a function that waits for its result. They run side by side. */
  async #startCases({ code, runner, build }) {
    const { cases, map, counts, starter } = this.settings;
    const { answerFile, resultFile } = this.program;
    const builds = new Map([[code, await build(code, counts)]]);
    const finishers = [];
    for (const [number, testCase] of cases.entries()) {
      const variant = variantOf(code, starter, testCase);
      if (variant.refused) {
        finishers.push(() => ({ ...variant.refused, run: { stdout: "", stderr: "" } }));
        continue;
      }
      try {
        if (!builds.has(variant.code)) builds.set(variant.code, await build(variant.code, counts));
      } catch (error) {
        // It does not count if an earlier case is stopped.
        return [...finishers, () => Promise.reject(error)];
      }
      const launch = (runner, isObserved) =>
        runner.run(builds.get(variant.code), {
          args: this.program.arguments[number],
          traced: isObserved ? map : null,
          counted: isObserved && counts,
          resultFile,
        });
      // A large case's trace costs more than its run, so later cases are traced only when shown.
      const running = launch(runner, number === 0);
      const observed = number === 0 ? running : null;
      finishers.push(async () => {
        const run = await running;
        return { ...judgeCase(testCase, run, answerFile), run, launch, code, observed };
      });
    }
    return finishers;
  }

  #reward() {
    const { id, points } = this.settings;
    const isNew = !this.store.isSolved(id);
    if (isNew) this.store.markSolved(id);
    this.find("earned").textContent = isNew ? `You earned ${points} XP.` : "";
    this.find("solved").hidden = false;
  }

  #row(name, results, number) {
    const cell = (...children) => element("td", {}, ...children);
    const heading = (child) => element("th", { scope: "row" }, child);
    if (number >= results.length)
      return element("tr", {}, heading(name), cell(), cell(), cell("not run"));

    const {
      value: { label, expected, actual },
      faults,
    } = results[number];
    const select = () => {
      this.#select(results, number);
      this.markFaults(faults);
    };
    const result = faults.length ? faults[0].kind.replace(/^(wrong|broken)-/, "$1 ") : "right";
    return element(
      "tr",
      { class: "kd-has-result", click: select },
      heading(element("button", { type: "button" }, name)),
      cell(
        label && element("span", { class: "kd-value-name" }, `${label}:`),
        label && " ",
        element("span", { class: "kd-value" }, expected),
      ),
      element("td", { class: expected === actual ? "" : "kd-differs" }, actual),
      element("td", { class: faults.length ? "kd-wrong" : "kd-right" }, result),
    );
  }

  #select(results, number) {
    for (const [n, button] of this.find("cases").querySelectorAll("button").entries()) {
      button.setAttribute("aria-pressed", n === number);
    }
    const result = results[number];
    const { name, value, faults, run } = result;
    const { map, counts } = this.settings;
    const place = (map || counts) && result.launch && !run.stopped && element("div");
    const evidence = [
      // The row has said all about a wrong value.
      this.problemList(faults.filter(({ kind }) => kind !== "wrong-value")),
      value.neighbours?.length > 0 && valuesTable(value),
    ].filter(Boolean);
    const title = element("p", { class: "kd-pane-title" }, name);
    fill(this.find("details"), ...(evidence.length ? [title, ...evidence] : []), place);
    centreSideways(this.find("details").querySelector(".kd-values .kd-differs"));
    this.printRun(run);
    if (place) this.#drawObserved(result, place);
  }

  /** The case's map and its counts. */
  async #drawObserved(result, place) {
    const { map, counts } = this.settings;
    result.observed ??= this.#observe(result);
    const { value, code } = result;
    const observed = await result.observed;
    const drawn = [];
    if (observed.stopped) {
      drawn.push(remark(`There is no more to show: when traced, this case ${observed.stopped}.`));
    } else {
      const fits = value.shape?.length > 1 && product(value.shape) === observed.trace?.elements;
      if (map && (observed.trace || value.buffer))
        drawn.push(this.mapOf(observed, map, fits ? value.shape : null));
      if (counts) drawn.push(await this.countsOf(observed, code));
    }
    place.replaceWith(...drawn);
    this.find("details").hidden = !this.find("details").hasChildNodes();
  }

  async #observe({ launch }) {
    const runner = new Runner(this.settings.limits);
    // Without its trace, the case has still been judged.
    const run = await launch(runner, true).catch(() => ({}));
    runner.close();
    return run;
  }
}

customElements.define("kd-exercise", Exercise);

function valuesTable({ buffer, neighbours }) {
  const row = (title, cell) =>
    element("tr", {}, element("th", { scope: "row" }, title), ...neighbours.map(cell));
  const actualCell = ({ actual, right }) =>
    element("td", { class: right ? "" : "kd-differs" }, actual === "not written" ? "none" : actual);
  return element(
    "div",
    { class: "kd-values", role: "region", "aria-label": `Values of ${buffer}`, tabindex: 0 },
    element(
      "table",
      { class: "kd-grid" },
      row(buffer, ({ index }) => element("th", { scope: "col" }, `[${index}]`)),
      row("Expected", ({ expected }) => element("td", {}, expected)),
      row("Actual", actualCell),
    ),
  );
}

/** A phone shows few of the values. `scrollIntoView` would move the page too. */
function centreSideways(cell) {
  if (!cell) return;
  const region = cell.closest(".kd-values");
  region.scrollLeft = cell.offsetLeft - (region.clientWidth - cell.offsetWidth) / 2;
}

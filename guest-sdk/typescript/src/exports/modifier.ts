// The interfaces `plan-rule` and `default-rule`.

import type { Step } from "tfwasm:plugin/types";
import { steps, type Place } from "../errors.ts";
import { ask, json } from "../host.ts";
import type { Action, Edit, Modifier, Target } from "../modifier.ts";
import { decode, encode, stringifyPlain } from "../values.ts";
import { explain } from "./failures.ts";

interface RawTarget {
  settings: Uint8Array;
  resourceType: string;
  attribute: string;
  valueType: string;
  config: Uint8Array;
  prior: Uint8Array;
  planned: Uint8Array;
}

/** What it throws is the export's error. */
function run<T>(modifier: Modifier, raw: RawTarget, work: (target: Target, settings: unknown) => T): T {
  try {
    const { resourceType, attribute, valueType } = raw;
    const target = {
      resourceType,
      attribute,
      config: decode(raw.config, valueType),
      prior: decode(raw.prior, valueType),
      planned: decode(raw.planned, valueType),
    };
    return work(target, modifier.settings.decode(raw.settings));
  } catch (error) {
    const { summary, detail } = explain(error);
    throw detail ? `${summary}\n\n${detail}` : summary;
  }
}

function valueAt(target: RawTarget, place: Place = [], value: unknown = null): { path: Step[]; value: Uint8Array } {
  const [path, valueType] = ask(json.locate, target.valueType, steps(place));
  return { path, value: encode(value, valueType) };
}

function lowerEdit(target: RawTarget, edit: Edit): object {
  const { path, value } = valueAt(target, edit.at, "value" in edit ? edit.value : null);
  return { path, change: { tag: edit.change, val: value } };
}

export function planRuleOf(modifier: Modifier): object {
  const { description, rights, settings } = modifier;
  return {
    describe: () => stringifyPlain({ description, rights, adjusts_only: !modifier.review, settings: settings.node }),
    adjust: (raw: RawTarget) =>
      run(modifier, raw, (target, given) => modifier.adjust?.(target, given).map((edit) => lowerEdit(raw, edit)) ?? []),
    review: (raw: RawTarget, action: Action) =>
      run(modifier, raw, (target, given) =>
        (modifier.review?.(target, action, given) ?? []).map((finding) =>
          "deny" in finding ? { tag: "deny", val: finding.deny } : { tag: "warn", val: finding.warn },
        ),
      ),
  };
}

export function defaultRuleOf(modifier: Modifier): object {
  return {
    defaults: (raw: RawTarget) =>
      run(
        modifier,
        raw,
        (target, given) => modifier.defaults?.(target, given).map(({ at, value }) => valueAt(raw, at, value)) ?? [],
      ),
  };
}

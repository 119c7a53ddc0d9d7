import { stripVTControlCharacters } from 'node:util';
import type { AgentOutput } from '../../generated/types.ts';
import { type ForeignJson, parseForeignJson } from '../result/foreign-json.ts';
import { checkSize } from '../result/limits.ts';
import { addTokens, type Tokens, tokenCount } from '../result/usage.ts';
import type { AgentEvent, OutputReader } from './adapter.ts';

/** Keeps output that can only be read as a whole, up to the limit on an event. */
function createBuffer(): { add(line: string): void; take(): string } {
  let text = '';
  return {
    add(line) {
      text += `${line}\n`;
      checkSize('event line', text.length, "the agent's output");
    },
    take() {
      const taken = text;
      text = '';
      return taken;
    },
  };
}

/** All that it prints is the answer. */
export function createTextReader(): OutputReader {
  const output = createBuffer();
  return {
    line(line) {
      output.add(line);
      return [];
    },
    end(exitCode) {
      if (exitCode !== 0) return [];
      const text = stripVTControlCharacters(output.take()).trim();
      return [...(text ? [{ type: 'text' as const, text }] : []), { type: 'final', ok: true, text }];
    },
    mayBeWorking: () => true,
  };
}

const valueAt = (event: ForeignJson, path: string | undefined): ForeignJson =>
  path
    ?.replace(/^\$?\./, '')
    .split(/[.[\]]+/)
    .filter(Boolean)
    .reduce((value, key) => (Array.isArray(value) && /^-\d+$/.test(key) ? value.at(Number(key)) : value?.[key]), event);

const asText = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

const matches = (event: ForeignJson, rule: { when?: Record<string, string> }): boolean =>
  Object.entries(rule.when ?? {}).every(([path, wanted]) => asText(valueAt(event, path)) === wanted);

/** Reads JSON Lines, or one JSON document, by the paths that the agent's file gives. */
export function createJsonReader(rules: AgentOutput): OutputReader {
  const document = createBuffer();
  let inDocument = false;
  let answer: string | undefined;
  let succeeded = !rules.success;
  let failure: { text: string; httpStatus?: number } | undefined;
  let tokens: Tokens | undefined;

  function read(event: ForeignJson): AgentEvent[] {
    const at = (path: string | undefined): ForeignJson => valueAt(event, path) ?? undefined;
    const { answer: said, success, error, session, usage, tool_use: use, tool_result: result } = rules;
    const events: AgentEvent[] = [];
    if (session && matches(event, session) && at(session.path))
      events.push({ type: 'session', id: asText(at(session.path)) });
    if (said && matches(event, said) && at(said.path) !== undefined) {
      answer = asText(at(said.path));
      failure = undefined;
      if (answer) events.push({ type: 'text', text: answer });
    }
    if (use && matches(event, use) && at(use.tool)) {
      // A message before a tool call is a progress note, not the answer.
      answer &&= '';
      events.push({
        type: 'tool_use',
        id: asText(at(use.id)),
        tool: asText(at(use.tool)),
        input: at(use.input) ?? null,
      });
    }
    if (result && matches(event, result) && at(result.id)) {
      const output = asText(at(result.output) ?? at(result.error));
      events.push({ type: 'tool_result', id: asText(at(result.id)), output, is_error: Boolean(at(result.error)) });
    }
    if (usage && matches(event, usage) && at(usage.output) !== undefined) {
      const counted = {
        input_tokens: tokenCount(at(usage.input)),
        cached_input_tokens: tokenCount(at(usage.cached_input)),
        cache_write_tokens: 0,
        output_tokens: tokenCount(at(usage.output)),
      };
      tokens = tokens ? addTokens(tokens, counted) : counted;
    }
    if (error && matches(event, error) && at(error.path))
      failure = { text: asText(at(error.path)), httpStatus: Number(at(error.status)) || undefined };
    if (success && matches(event, success)) succeeded = true;
    return events;
  }

  const readAll = (json: string): AgentEvent[] => [parseForeignJson(json) ?? []].flat().flatMap(read);

  return {
    line(line) {
      inDocument ||= /^[{[]\s*$/.test(line);
      if (!inDocument) return readAll(line);
      document.add(line);
      if (!/^[}\]]\s*$/.test(line)) return [];
      inDocument = false;
      return readAll(document.take());
    },
    end(exitCode) {
      if (failure) return [{ type: 'final', ok: false, ...failure, tokens }];
      if (exitCode !== 0) return [];
      if (succeeded && answer !== undefined) return [{ type: 'final', ok: true, text: answer, tokens }];
      const text = `nothing that it printed matches output.${succeeded ? 'answer' : 'success'} in its agent file`;
      return [{ type: 'final', ok: false, text, tokens }];
    },
    mayBeWorking: () => !rules.tool_use,
  };
}

/** For an agent that reports a failure as if it were the answer. */
export function withFailurePattern(reader: OutputReader, pattern: string | undefined): OutputReader {
  if (!pattern) return reader;
  const judged = (event: AgentEvent): AgentEvent => {
    if (event.type !== 'final') return event;
    const match = new RegExp(pattern).exec(event.text);
    return match ? { ...event, ok: false, httpStatus: Number(match[1]) || undefined } : event;
  };
  return {
    ...reader,
    line: (line) => reader.line(line).map(judged),
    end: (exitCode) => reader.end?.(exitCode).map(judged) ?? [],
  };
}

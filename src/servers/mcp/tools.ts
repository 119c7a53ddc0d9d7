import { setTimeout as sleep } from 'node:timers/promises';
import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import type { RunEvent, RunOptions } from '../../../generated/types.ts';
import { inputsOf, loadSkills, searchSkills } from '../../catalog/skills.ts';
import type { Settings } from '../../config/settings.ts';
import { type Envelope, envelope } from '../../result/envelope.ts';
import { plan } from '../../run/entry.ts';
import type { RunRequest } from '../../run/request.ts';
import { type InputSchema, inputSchema, openOptions, type Properties } from './arguments.ts';
import type { LiveRun, LiveRuns } from './live-runs.ts';
import { readOwnRun, refuseLoosening } from './protections.ts';

const MOST_SKILLS = 20;

export interface Call {
  settings: Settings;
  /** Aborted when the client cancels this call. */
  signal: AbortSignal;
  onEvent(event: RunEvent): void;
}

// biome-ignore lint/suspicious/noExplicitAny: a list holds tools with different arguments
export interface Tool<Args = any> {
  name: string;
  description: string;
  inputSchema: InputSchema;
  annotations: ToolAnnotations;
  call(args: Args, call: Call): Promise<Envelope>;
}

type TaskArgs = RunOptions & { material?: string; background?: boolean };

const BACKGROUND: Properties = {
  background: { type: 'boolean', description: 'Return a run_id at once; get_run gives the result. For long tasks.' },
};
const RUN_ID: Properties = { run_id: { type: 'string', minLength: 1 } };
const LOOKS_ONLY: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };

const running = (id: string): Envelope => envelope({ run_id: id, status: 'running' });

async function watch<Value>(live: LiveRun, { onEvent }: Call, until: Promise<Value>): Promise<Value> {
  live.watchers.add(onEvent);
  return until.finally(() => live.watchers.delete(onEvent));
}

function taskTools(fixed: RunRequest, runs: LiveRuns): Tool<TaskArgs>[] {
  const readOnly = fixed.read_only ?? false;
  const open = openOptions(fixed, readOnly);
  const annotations: ToolAnnotations = { readOnlyHint: readOnly, destructiveHint: !readOnly };

  function requestOf({ material, background: _, ...chosen }: TaskArgs, settings: Settings): RunRequest {
    refuseLoosening(chosen, settings);
    if (chosen.resume) readOwnRun(chosen.resume, settings);
    return { ...chosen, ...fixed, material: material ? [{ name: 'from the caller', text: material }] : [] };
  }

  async function start(args: TaskArgs, call: Call): Promise<Envelope> {
    call.signal.throwIfAborted();
    const live = runs.start(requestOf(args, call.settings));
    call.signal.addEventListener('abort', live.cancel);
    const id = args.background && (await live.started);
    if (!id) return watch(live, call, live.result);
    call.signal.removeEventListener('abort', live.cancel);
    return running(id);
  }

  return [
    {
      name: 'plan_task',
      description: 'Preview the agent, model and workflow that run_task would use, with reasons. Starts nothing.',
      inputSchema: inputSchema(open, ['task']),
      annotations: LOOKS_ONLY,
      call: (args, { settings }) => plan(requestOf(args, settings)),
    },
    {
      name: 'run_task',
      description:
        `Hand a coding task in this project to another agent${readOnly ? ', which can change no file' : ''}. ` +
        'Only task is needed: the agent and model are chosen to fit it. The agent does not see your conversation. ' +
        'The result has its answer, the changed files as git shows them, the outcome of the tests and the cost.',
      inputSchema: inputSchema({ ...open, ...BACKGROUND }, ['task']),
      annotations,
      call: start,
    },
    {
      name: 'run_skill',
      description: 'Run a skill, a ready-made task found with search_skills. Gives the same result as run_task.',
      inputSchema: inputSchema(
        {
          skill: { type: 'string', minLength: 1, description: "The skill's name." },
          input: { type: 'object', additionalProperties: { type: 'string' }, description: 'Its inputs, by name.' },
          ...open,
          ...BACKGROUND,
        },
        ['skill'],
      ),
      annotations,
      call: start,
    },
  ];
}

const skillSearch: Tool<{ query?: string }> = {
  name: 'search_skills',
  description: 'Find skills by what they do, the best match first; without a query, list them.',
  inputSchema: inputSchema({ query: { type: 'string' } }, []),
  annotations: LOOKS_ONLY,
  async call({ query }, { settings }) {
    const { skills, problems } = await loadSkills(settings);
    const found = query ? searchSkills(skills, query) : skills;
    const summaries = found.slice(0, MOST_SKILLS).map((skill) => {
      const { name, description, capability, trusted } = skill;
      return { name, description, capability, trusted, inputs: inputsOf(skill) };
    });
    return envelope({ skills: summaries, total: found.length }, null, problems);
  },
};

function runTools(runs: LiveRuns): Tool<{ run_id: string; wait_seconds?: number }>[] {
  return [
    {
      name: 'get_run',
      description: 'The result of a run of this project, or data.status "running" while it goes on.',
      inputSchema: inputSchema(
        {
          ...RUN_ID,
          wait_seconds: { type: 'number', minimum: 0, maximum: 3600, description: 'How long to wait for its end.' },
        },
        ['run_id'],
      ),
      annotations: LOOKS_ONLY,
      async call({ run_id: id, wait_seconds: seconds = 0 }, call) {
        const live = runs.find(id);
        if (!live) return readOwnRun(id, call.settings).result;
        const patience = sleep(seconds * 1000, running(id), { signal: call.signal, ref: false });
        return watch(live, call, Promise.race([live.result, patience]));
      },
    },
    {
      name: 'cancel_run',
      description: 'End a background run and give its result. Its changes so far are saved as a patch.',
      inputSchema: inputSchema(RUN_ID, ['run_id']),
      annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
      async call({ run_id: id }, { settings }) {
        const live = runs.find(id);
        live?.cancel();
        return live?.result ?? readOwnRun(id, settings).result;
      },
    },
  ];
}

/** `fixed` is what the server was started with; it holds for every call. */
export const createTools = (fixed: RunRequest, runs: LiveRuns): Tool[] => [
  ...taskTools(fixed, runs),
  skillSearch,
  ...runTools(runs),
];

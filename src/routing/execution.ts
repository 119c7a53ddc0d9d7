import type { Capability, Execution, RunOptions, Workflow, WorkspaceKind } from '../../generated/types.ts';
import { CAPABILITIES } from '../catalog/registry.ts';
import { SwitchError } from '../result/errors.ts';
import type { RouteRequest } from './request.ts';
import type { NamedStrategy } from './tier.ts';

const WORKSPACES: Execution[] = ['in_place', 'worktree', 'temp_copy', 'patch_only'];
const IN_ORDER: Workflow[] = ['handoff', 'orchestrator', 'write_test_fix', 'write_review'];

export interface ExecutionPlan {
  workflow: Workflow[];
  workspace: WorkspaceKind;
  testCommand: string | null;
  reasons: string[];
}

export const isWorkspace = (name: Execution): name is WorkspaceKind => WORKSPACES.includes(name);

const usage = (message: string, hint: string): SwitchError => new SwitchError('USAGE', message, hint);

function split(names: Execution[] = []): { workflows: Workflow[]; workspace: WorkspaceKind | undefined } {
  const [workspace, other] = new Set(names.filter(isWorkspace));
  if (other) throw usage(`${workspace} and ${other} are both workspaces`, 'name one of them');
  return { workflows: names.filter((name): name is Workflow => !WORKSPACES.includes(name)), workspace };
}

/** Flags that ask for a workflow without naming it. */
function impliedBy(
  { verify, reviewer, agents, reviewers, consensus }: RunOptions,
  named: Workflow[],
  edits: boolean,
): Workflow[] {
  const team = named.includes('handoff') || named.includes('orchestrator');
  if (agents && !team) throw usage('--agents needs a mode', 'add --mode handoff or --mode orchestrator');
  return [
    ...(edits && verify ? ['write_test_fix' as const] : []),
    ...(edits && reviewer && !named.includes('orchestrator') ? ['write_review' as const] : []),
    ...(reviewers || consensus ? ['orchestrator' as const] : []),
  ];
}

function chooseWorkflows(
  request: RouteRequest,
  edits: boolean,
  strategy: NamedStrategy,
  configured: string | undefined,
): Workflow[] {
  const { options, preset } = request;
  const fromFlags = [
    ...split(options.execution).workflows,
    ...(options.mode ? [options.mode === 'review' ? ('write_review' as const) : options.mode] : []),
  ];
  const named = fromFlags.length > 0 ? fromFlags : split(preset?.execution).workflows;
  const wanted = new Set([...named, ...impliedBy(options, named, edits)]);
  if (wanted.has('single') && wanted.size > 1)
    throw usage(
      `single cannot be combined with ${[...wanted].filter((name) => name !== 'single').join(', ')}`,
      'drop single, or the flag that asks for the other workflow',
    );
  if (wanted.has('handoff') && wanted.has('orchestrator'))
    throw usage('handoff and orchestrator cannot be combined', 'name one of them');
  if (wanted.has('single')) return [];
  const onlyTeam = named.every((name) => name === 'handoff' || name === 'orchestrator');
  const testsWanted = strategy.tests || wanted.has('orchestrator');
  if (edits && ((onlyTeam && configured) || (testsWanted && (configured ?? request.detectTestCommand()))))
    wanted.add('write_test_fix');
  if (edits && preset?.verify) wanted.add('write_test_fix');
  if (edits && strategy.review && !wanted.has('orchestrator')) wanted.add('write_review');
  return IN_ORDER.filter((name) => wanted.has(name));
}

export function planExecution(request: RouteRequest, capability: Capability, strategy: NamedStrategy): ExecutionPlan {
  const { options, preset, config, inRepository } = request;
  const edits = CAPABILITIES[capability].access === 'edit';
  const configured = options.verify ?? preset?.verify ?? config.loop.verify_command;
  const reasons: string[] = [];
  const wanted = chooseWorkflows(request, edits, strategy, configured);
  const workflow = wanted.filter((name) => edits || !name.startsWith('write_'));
  if (workflow.length < wanted.length)
    reasons.push(
      `${capability} changes nothing, so ${wanted.filter((name) => !workflow.includes(name)).join(' and ')} does not apply`,
    );

  const runsTests = workflow.includes('write_test_fix') || capability === 'run_tests';
  const testCommand = runsTests ? (configured ?? request.detectTestCommand()) : null;
  if (runsTests && !testCommand)
    throw usage('no test command is set, and none was detected', 'give one with --verify, or set loop.verify_command');
  if (testCommand) reasons.push(`tests: \`${testCommand}\`${configured ? '' : ', detected from the project'}`);

  let workspace =
    split(options.execution).workspace ?? split(preset?.execution).workspace ?? config.execution.workspace;
  if (capability === 'run_tests' && workspace === 'in_place') {
    workspace = inRepository ? 'patch_only' : 'temp_copy';
    reasons.push(`workspace ${workspace}: tests write files, and run_tests must leave yours alone`);
  }
  if (edits && request.sharesCheckout && workspace === 'in_place') {
    workspace = inRepository ? 'patch_only' : 'temp_copy';
    reasons.push(`workspace ${workspace}: other tasks use the same checkout`);
  }
  return { workflow: workflow.length > 0 ? workflow : ['single'], workspace, testCommand, reasons };
}

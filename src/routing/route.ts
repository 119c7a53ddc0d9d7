import type { Capability, Feature, Route, RunOptions, Warning } from '../../generated/types.ts';
import { CAPABILITIES } from '../catalog/registry.ts';
import { SwitchError } from '../result/errors.ts';
import { planExecution } from './execution.ts';
import type { Lane } from './failover.ts';
import { classifyFollowUp } from './follow-up.ts';
import { firstChoice, type RouteRequest } from './request.ts';
import { idOf, routeKey } from './target.ts';
import { chooseTeam, type Team } from './team.ts';
import { chooseStrategy, chooseTier } from './tier.ts';

export interface Plan extends Team {
  route: Route;
  lead: Lane;
  /** The capability was guessed, so the agent may object to having no edit access. */
  inferred: boolean;
  testCommand: string | null;
  warnings: Warning[];
}

const REVIEW_FLAGS = ['base', 'fail_on', 'reviewers', 'consensus'] as const;

const flagName = (option: string): string => `--${option.replaceAll('_', '-')}`;

const FAIRLY_SURE = 0.7;

function editsForgone(reviewFlag: string, guess: Pick<Route, 'capability' | 'confidence'>): Warning[] {
  if (CAPABILITIES[guess.capability].access !== 'edit' || guess.confidence < FAIRLY_SURE) return [];
  const message = `the task reads as ${guess.capability}, but ${flagName(reviewFlag)} makes it a review, which edits nothing; drop the flag to edit, or add --capability review_code`;
  return [{ code: 'REVIEW_ONLY', message }];
}

function chooseCapability({ task, options, preset, readOnly, before }: RouteRequest): Pick<
  Route,
  'capability' | 'confidence' | 'difficulty' | 'reasons'
> & {
  inferred: boolean;
  warnings?: Warning[];
} {
  const guess = classifyFollowUp(task, before);
  const reviewFlag = REVIEW_FLAGS.find((flag) => options[flag] !== undefined);
  const given = firstChoice<Capability>(
    [options.capability, '--capability'],
    [preset?.capability, preset?.source],
    [reviewFlag && 'review_code', flagName(reviewFlag ?? '')],
  );
  if (reviewFlag && given?.value !== 'review_code')
    throw new SwitchError(
      'USAGE',
      `${flagName(reviewFlag)} is for review_code, and ${given?.source} says ${given?.value}`,
      'drop one of them',
    );
  const edits = CAPABILITIES[given?.value ?? guess.capability].access === 'edit';
  if (readOnly && edits && given)
    throw new SwitchError(
      'PERMISSION_DENIED',
      `${given.value} edits files, which this caller does not allow`,
      'use a read-only capability, or allow edits',
    );
  if (given)
    return {
      capability: given.value,
      confidence: 1,
      difficulty: guess.difficulty,
      reasons: [`capability ${given.value}: set by ${given.source}`],
      inferred: false,
      warnings: reviewFlag && !options.capability && !preset?.capability ? editsForgone(reviewFlag, guess) : [],
    };
  if (readOnly && edits)
    return {
      ...guess,
      capability: 'analyze',
      reasons: [`capability analyze: the task reads as ${guess.capability}, but edits are not allowed`],
      inferred: false,
    };
  return {
    ...guess,
    reasons: guess.reasons.map((reason) => `capability ${guess.capability}: ${reason}`),
    inferred: !readOnly,
  };
}

/** A flag that the route gives nothing to do is said so, never passed over. */
function idleFlags(options: RunOptions, { access, workspace, workflow, capability }: Route): Warning[] {
  const edits = access === 'edit';
  const idle: Partial<Record<keyof RunOptions, boolean>> = {
    rollback: !edits || workspace !== 'in_place',
    keep: workspace === 'in_place',
    patch_file: !edits,
    reviewer: !edits,
    verify: !edits && capability !== 'run_tests',
    max_iterations: !workflow.some((name) => name.startsWith('write_')),
  };
  const names = Object.entries(idle)
    .filter(([name, unused]) => unused && (options[name as keyof RunOptions] ?? false) !== false)
    .map(([name]) => flagName(name));
  return names.map((name) => ({
    code: 'OPTION_UNUSED',
    message: `${name} has no effect on this route (${capability}, ${workflow.join('+')}, ${workspace})`,
  }));
}

function repositoryObstacles(
  { options, inRepository }: RouteRequest,
  { access, workspace, workflow, capability }: Route,
): SwitchError[] {
  const edits = access === 'edit';
  const needsRecord = (['require_changes', 'rollback', 'patch_file'] as const).find((name) => options[name]);
  if (!edits && options.require_changes)
    return [
      new SwitchError(
        'USAGE',
        `--require-changes cannot be met: ${capability} is read-only`,
        'name an editing capability, as in --capability write_code',
      ),
    ];
  if (inRepository || workspace === 'temp_copy' || (!edits && workspace === 'in_place' && !options.base)) return [];
  const unrecorded =
    workspace === 'in_place' &&
    !options.base &&
    !needsRecord &&
    !workflow.includes('write_review') &&
    !workflow.includes('orchestrator');
  if (unrecorded && options.git === false) return [];
  const hint = `run git init, or use --execution temp_copy${unrecorded ? ', or pass --no-git to edit with no record of the changes' : ''}`;
  return [
    new SwitchError('NOT_A_REPOSITORY', 'this folder is not in a git repository, so changes cannot be recorded', hint),
  ];
}

/** The one place where a route is decided, for a preview and for a run alike. */
export function planRoute(request: RouteRequest): Plan {
  const { options, caps } = request;
  const { inferred, reasons, warnings = [], ...kind } = chooseCapability(request);
  const { capability, difficulty } = kind;
  if (
    capability === 'review_code' &&
    options.output_schema &&
    (options.fail_on ?? options.reviewers ?? options.consensus)
  ) {
    throw new SwitchError(
      'USAGE',
      '--output-schema replaces the review, so there are no findings to judge or merge',
      'drop --output-schema, or the review flags',
    );
  }
  const strategy = chooseStrategy(request);
  const tier = chooseTier(request, capability, difficulty, strategy);
  const { workflow, workspace, testCommand, reasons: executionReasons } = planExecution(request, capability, strategy);
  const features = (['image', 'web', 'effort'] satisfies Feature[]).filter((feature) =>
    [options[feature]].flat().some(Boolean),
  );
  const team = chooseTeam(request, {
    capability,
    tier: tier.value,
    workflow,
    escalates: Boolean(strategy.escalate) && !options.tier,
    needs: { features, caps },
  });
  const [lead] = team.members;
  if (!lead) throw new SwitchError('USAGE', '--agents names no agent', 'name some, as in --agents claude-code,codex');
  const { target } = lead;
  const agentReason = options.agents ? 'first in --agents' : team.ranking[0]?.reason;
  const passedOver = team.ranking.filter(
    ({ target: other }) => other.agent !== target.agent && other.agent.executable && !options.agent && !options.agents,
  );
  const route: Route = {
    ...kind,
    access: CAPABILITIES[capability].access,
    agent: idOf(target),
    tier: target.tier,
    model: target.model,
    effort: options.effort ?? null,
    strategy: strategy.name,
    workflow,
    workspace,
    reasons: [
      ...reasons,
      `tier ${target.tier}: ${target.tier === tier.value ? `from ${tier.source}` : 'the writer follows a premium plan'}`,
      `agent ${idOf(target)}: ${agentReason}`,
      ...passedOver.map(({ target: other, reason }) => `not ${idOf(other)}: ${reason}`),
      `model ${target.model}: from ${target.modelSource}`,
      ...executionReasons,
    ],
    fallbacks: lead.fallbacks.map((each) =>
      each.modelSource === 'routing.fallback' || each.tier !== target.tier ? routeKey(each) : idOf(each),
    ),
  };
  const used = [...team.members, team.planner, team.reviewer].flatMap((lane) => lane?.target.agent.definition ?? []);
  const notices = [...new Set(used)].flatMap(({ notice }) =>
    notice ? [{ code: 'AGENT_NOTICE', message: notice }] : [],
  );
  return {
    ...team,
    route,
    lead,
    inferred,
    testCommand,
    obstacles: [...team.obstacles, ...repositoryObstacles(request, route)],
    warnings: [...warnings, ...idleFlags(options, route), ...notices],
  };
}

import type { Preview, RunResult } from '../../generated/types.ts';
import { priceOf } from '../catalog/models.ts';
import { hostOf } from '../gateway/credentials.ts';
import { typicalCost } from '../history/costs.ts';
import { envelope } from '../result/envelope.ts';
import { toResultError } from '../result/errors.ts';
import type { Lane } from '../routing/failover.ts';
import { credentialOf, idOf } from '../routing/target.ts';
import { obstaclesOf, type Prepared, sandboxWarnings } from './prepare.ts';
import { plannedData } from './run-data.ts';

function plannedSteps({ plan, settings, options }: Prepared): string[] {
  const { route, lead, members, planner, reviewer, testCommand } = plan;
  const { execution, loop } = settings.config;
  const who = ({ target }: Lane): string => `${idOf(target)} (${target.model})`;
  const edits = route.access === 'edit';
  const verb = edits ? 'write' : route.capability === 'review_code' ? 'review' : 'answer';
  const work = route.workflow.includes('orchestrator')
    ? [`${verb} in parallel: ${members.map(who).join(', ')}`]
    : members.map((lane) => `${verb}: ${who(lane)}`);
  const test = testCommand ? [`test: ${testCommand}`] : [];
  const loops = route.workflow.some((name) => name.startsWith('write_'));
  const higher = lead.escalations.filter(({ agent }) => agent === lead.target.agent).map(({ model }) => model);
  const climb = higher.length > 0 ? `, moving up to ${higher.join(', then ')}` : '';
  return [
    ...(execution.setup_command && (edits || testCommand) ? [`set up: ${execution.setup_command}`] : []),
    ...(edits ? [] : test),
    ...(planner ? [`plan: ${who(planner)}`] : []),
    ...work,
    ...(edits ? test : []),
    ...(reviewer ? [`review: ${who(reviewer)}`] : []),
    ...(loops
      ? [`on failure, fix and check again, up to ${options.max_iterations ?? loop.max_iterations} times${climb}`]
      : []),
  ];
}

export async function preview(prepared: Prepared): Promise<RunResult> {
  const { plan, settings } = prepared;
  const credential = credentialOf(plan.lead.target.agent);
  const details: Preview = {
    steps: plannedSteps(prepared),
    credential: credential && { profile: credential.profile, source: credential.source, host: hostOf(credential) },
    price: priceOf(plan.route.model, settings.config.prices),
    typical_cost_usd: typicalCost(settings.home, plan.route),
    agents: plan.ranking.map(({ target, obstacles, reason }) => ({
      agent: idOf(target),
      model: target.model,
      usable: obstacles.length === 0,
      reason,
    })),
  };
  const sandbox = await prepared.sandbox;
  const missing = obstaclesOf(prepared, sandbox).map(toResultError);
  return envelope({ ...plannedData(prepared, sandbox), ready: missing.length === 0, missing, preview: details }, null, [
    ...prepared.warnings,
    ...sandboxWarnings(prepared, sandbox),
  ]);
}

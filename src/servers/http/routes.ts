import { readRun } from '../../history/stored-run.ts';
import { ApiError } from './api-error.ts';
import { complete } from './completion.ts';
import { type Exchange, type Service, sendJson } from './exchange.ts';
import { describeModel, modelNames, pinsOf } from './models.ts';
import { sendPage } from './page.ts';
import { RunIndex } from './run-index.ts';
import { patchText } from './stored-patch.ts';

type Handler = (exchange: Exchange, name: string) => unknown;

// Each is an agent's process, and a client's loop must not exhaust the machine.
const MOST_RUNS = 16;

export function createRouter(service: Service): (exchange: Exchange) => Promise<void> {
  const { home, project, redactor } = service;
  const index = new RunIndex(home);
  let running = 0;
  const json =
    (produce: Handler): Handler =>
    async (exchange, name) =>
      sendJson(exchange.response, await produce(exchange, name));

  async function completeInTurn(exchange: Exchange): Promise<void> {
    if (running >= MOST_RUNS)
      throw new ApiError(429, 'too_many_runs', `${MOST_RUNS} runs are under way; wait for one`, { retryable: true });
    running++;
    await complete(service, exchange).finally(() => running--);
  }

  const listRuns: Handler = ({ url: { searchParams: query } }) =>
    index.list({
      text: query.get('q') ?? '',
      status: query.get('status') ?? '',
      projectRoot: query.get('project') ? project.root : '',
      before: query.get('before') ?? '',
    });

  const routes: [method: string, path: RegExp, Handler][] = [
    ['POST', /^\/v1\/chat\/completions$/, completeInTurn],
    [
      'GET',
      /^\/v1\/models$/,
      json(async () => ({ object: 'list', data: (await modelNames(service)).map(describeModel) })),
    ],
    ['GET', /^\/v1\/models\/(.+)$/, json((_, name) => pinsOf(service, name).then(() => describeModel(name)))],
    ['GET', /^\/$/, ({ response }) => sendPage(response)],
    ['GET', /^\/api\/runs$/, json(listRuns)],
    ['GET', /^\/api\/runs\/([\w-]+)$/, json((_, id) => readRun(home, id))],
    ['GET', /^\/api\/runs\/([\w-]+)\/patch$/, json(async (_, id) => redactor.text(await patchText(readRun(home, id))))],
  ];

  return async (exchange) => {
    const { request, response, url } = exchange;
    const path = url.pathname.replace(/%2f/gi, '/');
    const [method, pattern, handle] = routes.find(([, each]) => each.test(path)) ?? [];
    if (!method || !handle)
      throw new ApiError(404, 'not_found', 'this server has /v1/chat/completions, /v1/models and its page at /');
    if (request.method !== method) {
      response.setHeader('allow', method);
      throw new ApiError(405, 'method_not_allowed', `use ${method} for ${path}`);
    }
    await handle(exchange, pattern?.exec(path)?.[1] ?? '');
  };
}

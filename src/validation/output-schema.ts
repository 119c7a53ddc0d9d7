import { fenced, prompt } from '../catalog/prompts.ts';
import { messageOf, SwitchError } from '../result/errors.ts';
import { checkSize } from '../result/limits.ts';
import { type AnswerFormat, checkJson } from './answer.ts';
import { readText } from './text-file.ts';

/** `source` is a file's path, or the schema itself. */
export async function outputFormat(source: string | object): Promise<AnswerFormat<unknown>> {
  const name = typeof source === 'string' ? source : 'the output schema';
  const text = typeof source === 'string' ? readText(source, 'schema') : JSON.stringify(source);
  checkSize('schema', text.length, name);
  try {
    const { $schema: draft, $async: _async, ...schema } = JSON.parse(text);
    if (draft && !/draft-0[67]|2020-12/.test(draft)) throw new Error(`${draft} is not supported`);
    // Without a declared draft, only draft-07 gives `items` a list.
    const older = draft ? !draft.includes('2020-12') : /"items":\s*\[/.test(text);
    const Ajv = older ? (await import('ajv')).Ajv : (await import('ajv/dist/2020.js')).Ajv2020;
    const ajv = new Ajv({ allErrors: true, strict: false, logger: false });
    (await import('ajv-formats')).default(ajv);
    const validate = ajv.compile(schema);
    return {
      instruction: prompt('output-schema', { schema: fenced(JSON.stringify(schema), 'json') }),
      check: (answer) => checkJson(answer, validate),
    };
  } catch (thrown) {
    throw new SwitchError(
      'USAGE',
      `${name} is not a valid JSON Schema: ${messageOf(thrown)}`,
      'give a JSON file in draft-07 or 2020-12',
    );
  }
}

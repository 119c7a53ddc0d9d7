import { splitInput, tokenCount } from '../../result/usage.ts';
import type { Wire } from './wire.ts';

export const gemini: Wire = {
  generatePath: /^\/v1(beta)?\/models\/.+:(generateContent|streamGenerateContent)$/,
  sidePath: /^\/v1(beta)?\/models\/.+:countTokens$/,
  keyHeader: 'x-goog-api-key',
  route({ path, body }, model) {
    const name = model.split('/').map(encodeURIComponent).join('/').replaceAll('%3A', ':');
    return { path: path.replace(/\/models\/[^?]+:/, () => `/models/${name}:`), body };
  },
  read({ modelVersion, usageMetadata: usage, error, candidates, promptFeedback }) {
    // Thinking is counted apart from the answer, and charged as output.
    const output = tokenCount(usage?.candidatesTokenCount) + tokenCount(usage?.thoughtsTokenCount);
    const stopReason = candidates?.[0]?.finishReason ?? promptFeedback?.blockReason;
    return {
      model: modelVersion,
      tokens: usage && splitInput(usage.promptTokenCount, usage.cachedContentTokenCount, 0, output),
      finished: Boolean(stopReason),
      stopReason,
      failed: Boolean(error),
    };
  },
};

import { InputError } from '../../worker/contract/common/failure.ts';
import { serveApi } from '../../worker/runtime/threads.ts';

serveApi({
  after: (delayMs, value) => new Promise((resolve) => setTimeout(resolve, delayMs, value)),
  refuse() {
    throw new InputError('it is cut short.', { file: 'a.fq', record: 3 });
  },
  die: () => process.exit(1),
  spin() {
    for (;;);
  },
});

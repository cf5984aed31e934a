import { serveApi } from '../../runtime/threads.ts';
import { createMatcherApi } from './search/matcher.ts';

serveApi(createMatcherApi());

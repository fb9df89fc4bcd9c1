import { openBackend } from './open-backend.ts';
import { serve } from './serve.ts';

await serve(openBackend);
// A phase that outran its budget may have left a socket or a timer behind, which must not hold the pod.
process.exit(0);

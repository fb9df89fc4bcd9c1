// Deliberately broken: drains properly, and then a forgotten timer keeps the process alive until it is killed.
import { openBackend } from '../src/open-backend.ts';
import { serve } from '../src/serve.ts';

setInterval(() => {}, 60_000);
await serve(openBackend);

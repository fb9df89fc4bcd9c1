import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { globalSetup: ['no502/vitest/setup'] } });

import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/dbt/**/*.test.ts'],
    globalSetup: ['test/dbt/harness/set-up.ts'],
    setupFiles: ['test/support/seed.ts'],
    // One worker keeps one Python process, so dbt is imported once.
    isolate: false,
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});

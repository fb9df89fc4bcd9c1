import { defineScenario, deletePod } from 'no502';
import { scenarioTest } from 'no502/vitest';

scenarioTest(defineScenario({ target: { manifests: ['web.yaml'] }, faults: [deletePod()], lag: '1s' }));

// @ts-expect-error The package's types must be real ones, which know that this field is misspelt.
defineScenario({ target: { manifest: 'web.yaml' } });

import path from 'node:path';
import type { Attachment, CTRFReport, RetryAttempt, Step, Test, TestStatus } from 'ctrf';
import {
  failureText,
  type AssertionRecord,
  type Manifest,
  type ScenarioRecord,
  type ScenarioStatus,
} from '../../engine/evidence/manifest.ts';
import { timeOfRunId } from '../../engine/evidence/run-folder.ts';
import { checkLines } from './junit.ts';
import { casesOf, distinctArtifacts, reasonOf } from './outcome.ts';

/** CTRF calls a test flaky when it passed in the end. */
const STATUS: Record<ScenarioStatus, TestStatus> = {
  passed: 'passed',
  flaky: 'passed',
  failed: 'failed',
  skipped: 'skipped',
  quarantined: 'skipped',
};

const CONTENT_TYPES: Record<string, string> = {
  '.jpeg': 'image/jpeg',
  '.png': 'image/png',
  '.json': 'application/json',
  '.log': 'text/plain',
  '.mp4': 'video/mp4',
};

const milliseconds = (seconds: number): number => Math.round(seconds * 1000);

export function ctrfJson(manifest: Manifest): string {
  const { runId, provenance, shard } = manifest;
  const tests = casesOf(manifest).map(testOf);
  const count = (status: TestStatus): number => tests.filter((one) => one.status === status).length;
  const start = timeOfRunId(runId) ?? milliseconds(manifest.started_at);
  const stop = tests.reduce((sum, test) => sum + test.duration, start);
  const report: CTRFReport = {
    reportFormat: 'CTRF',
    specVersion: '0.0.0',
    generatedBy: 'reins',
    timestamp: new Date(start).toISOString(),
    results: {
      tool: { name: 'reins', version: provenance.toolVersion },
      summary: {
        tests: tests.length,
        passed: count('passed'),
        failed: count('failed'),
        skipped: count('skipped'),
        pending: 0,
        other: 0,
        flaky: tests.filter(({ flaky }) => flaky).length,
        start,
        stop,
      },
      tests,
      environment: {
        appName: manifest.target,
        testEnvironment: manifest.backend,
        commit: provenance.gitRevision,
        branchName: provenance.gitBranch,
        shardId: shard && `${shard.index}/${shard.total}`,
      },
      extra: { runId, ok: manifest.ok, sourceName: manifest.sourceName, matrix: manifest.matrix },
    },
  };
  return `${JSON.stringify(report, null, 2)}\n`;
}

function testOf(scenario: ScenarioRecord): Test {
  const earlier = scenario.earlier_attempts ?? [];
  return {
    name: scenario.scenario,
    status: STATUS[scenario.status],
    rawStatus: scenario.status,
    duration: milliseconds(scenario.duration_s),
    message: reasonOf(scenario) || undefined,
    trace: scenario.failure ? checkLines(scenario) : undefined,
    filePath: scenario.file,
    line: scenario.line,
    tags: scenario.tags,
    flaky: scenario.status === 'flaky',
    retries: earlier.length,
    retryAttempts: earlier.length > 0 ? earlier.map(retryOf) : undefined,
    browser: scenario.engine,
    device: scenario.device_name ?? scenario.device,
    steps: stepsOf(scenario),
    attachments: attachmentsOf(scenario),
    extra: {
      sid: scenario.sid,
      expectations: scenario.expect_results.map(checkOf),
      alerts: [
        ...scenario.steps.flatMap(({ alerts = [] }) => alerts),
        ...(scenario.expect_alerts ?? []),
      ].map(({ label }) => label),
      skippedCaptures: scenario.skipped_captures ?? [],
    },
  };
}

function retryOf(attempt: ScenarioRecord, position: number): RetryAttempt {
  return {
    attempt: position + 1,
    status: 'failed',
    duration: milliseconds(attempt.duration_s),
    message: failureText(attempt) || undefined,
    trace: checkLines(attempt),
    attachments: attachmentsOf(attempt),
  };
}

function stepsOf({ steps, unreached }: ScenarioRecord): Step[] {
  return [
    ...steps.map(
      ({ title, ok, index, file, line, duration_s, reason, assertion_results }): Step => ({
        name: title,
        status: ok ? 'passed' : 'failed',
        extra: {
          index,
          file,
          line,
          duration: milliseconds(duration_s),
          reason,
          assertions: assertion_results.map(checkOf),
        },
      }),
    ),
    ...unreached.map(({ title, line }): Step => ({
      name: title,
      status: 'skipped',
      extra: { line },
    })),
  ];
}

function checkOf({ ok, kind, detail, reason }: AssertionRecord): object {
  return { ok, kind, detail, reason };
}

function attachmentsOf(scenario: ScenarioRecord): Attachment[] {
  return distinctArtifacts(scenario).map(({ name, kind }) => ({
    name: kind,
    contentType: CONTENT_TYPES[path.extname(name)] ?? 'application/octet-stream',
    path: name,
  }));
}

// Other tools' files, from a short notation.

/** A row is a command, its target, its value, and any other fields. */
export const side = (tests, url = 'http://app.test/', suites = []) =>
  JSON.stringify(
    {
      id: 'project',
      version: '3.0',
      name: 'project',
      url,
      urls: [url],
      plugins: [],
      suites,
      tests: Object.entries(tests).map(([name, rows]) => ({
        id: name,
        name,
        commands: rows.map(([command, target = '', value = '', more], at) => ({
          id: `${name} ${at}`,
          comment: '',
          command,
          target,
          value,
          ...more,
        })),
      })),
    },
    null,
    1,
  );

export const recorded = (steps, more) => JSON.stringify({ title: 'A', ...more, steps }, null, 1);

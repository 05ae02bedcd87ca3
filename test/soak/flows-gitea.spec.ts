import { test } from '../e2e/fixtures/index.ts';
import { expectVerifiedAndRepeatable, personAt } from './flows.ts';
import { PASSWORD, startGitea } from './gitea.ts';

const SHOP = 'repos/tester/shop';
const env = { PASSWORD };

async function signedIn(studio, gitea, path) {
  await studio.launch();
  const project = await studio.record(`${gitea.url}user/login?redirect_to=${path}`);
  const me = personAt(studio);
  await me.type('css: "#user_name"', 'tester');
  await me.type('css: "#password"', PASSWORD);
  await me.click('{ role: button, label: Sign In }');
  return { project, me };
}

async function renewShop({ api }) {
  await api(SHOP, undefined, 'DELETE');
  await api('user/repos', { name: 'shop', auto_init: true });
}

function refuseWrites({ planted }) {
  planted.refuses = /^POST (?!\/user\/login)/;
}

async function fileIn({ api }, repository, name) {
  return atob((await api(`${repository}/contents/${name}`)).content ?? '');
}

test('Gitea: an issue is labelled, discussed and closed, with no reset', async ({
  studio,
  folder,
}) => {
  await using gitea = await startGitea(folder);
  for (const name of ['bug', 'design', 'urgent'])
    await gitea.api(`${SHOP}/labels`, { name, color: '#aa3311' });
  await gitea.api(`${SHOP}/milestones`, { title: 'Spring' });
  const { project, me } = await signedIn(studio, gitea, '/tester/shop/issues');

  await me.click('{ role: link, label: New Issue }');
  await me.type('css: "#issue_title"', 'The cart is empty');
  await me.type('css: textarea.markdown-text-editor', 'Add a tea first');
  await me.click('{ css: a.fixed-text, text: Labels }');
  await me.click('{ css: .menu a.item, text: bug }');
  await me.click('{ css: .menu a.item, text: urgent }');
  await me.click({ x: 500, y: 620 });
  await me.click('{ css: a.fixed-text, text: Milestone }');
  await me.click('{ css: .menu a.item, text: Spring }');
  await me.click('{ role: button, label: Create Issue }');
  await me.type('css: "#comment-form textarea"', 'Mended in main');
  await me.press('ControlOrMeta+Enter');
  await me.sees('{ css: .render-content, text: Mended in main }');
  await me.click('css: "#issue-title-edit-show"');
  await me.click('css: "#issue-title-editor input"');
  await me.press('End');
  await me.keys(' at night');
  await me.click('css: "#issue-title-editor .primary.button"');
  await me.sees('{ css: h1, text: at night }');
  await me.click('css: "#status-button"');
  await me.sees('{ css: .issue-state-label, text: Closed }');

  await expectVerifiedAndRepeatable(studio, project, {
    env,
    plant: () => refuseWrites(gitea),
    outcome: async () =>
      (await gitea.api(`${SHOP}/issues?state=all&limit=50`)).map((issue) => [
        ...[issue.title, issue.body, issue.state, issue.comments, issue.milestone?.title],
        issue.labels.map(({ name }) => name).join(),
      ]),
    expected: (runs) =>
      Array(runs).fill([
        'The cart is empty at night',
        'Add a tea first',
        'closed',
        1,
        'Spring',
        'bug,urgent',
      ]),
  });
});

test('Gitea: a repository is made, and a file written in the code editor', async ({
  studio,
  folder,
}) => {
  await using gitea = await startGitea(folder);
  const { project, me } = await signedIn(studio, gitea, '/');
  const repository = 'repos/tester/kettle';

  await me.click('css: "#navbar .dropdown .octicon-plus"');
  await me.click('{ role: menuitem, label: New Repository }');
  await me.type('css: "#repo_name"', 'kettle');
  await me.type('css: "#description"', 'Boils water');
  await me.click('css: ".dropdown:has(> [name=issue_labels])"');
  await me.click('{ role: option, text: Advanced }');
  await me.type('css: ".dropdown:has(> [name=license])"', 'MIT');
  await me.click('css: ".item[data-value=MIT]"');
  await me.click('{ role: button, label: Create Repository }');
  await me.click('{ role: link, label: Edit File }');
  await me.click('{ css: .view-line, index: 0 }');
  await me.press('ControlOrMeta+A');
  await me.keys('# Kettle\n\nFill it (to the mark).');
  await me.type('css: "[name=commit_summary]"', 'Say how to fill it');
  await me.click('css: "#commit-button"');
  await me.sees('{ css: .markup p, text: Fill it }');

  await expectVerifiedAndRepeatable(studio, project, {
    env,
    plant: () => refuseWrites(gitea),
    reset: () => gitea.api(repository, undefined, 'DELETE'),
    outcome: async () => [
      (await gitea.api(repository)).description,
      (await gitea.api(`${repository}/labels`)).some(({ name }) => name === 'Kind/Bug'),
      (await fileIn(gitea, repository, 'LICENSE')).split('\n')[0],
      await fileIn(gitea, repository, 'README.md'),
      (await gitea.api(`${repository}/commits`))[0]?.commit.message.trim(),
    ],
    expected: () => [
      'Boils water',
      true,
      'MIT License',
      '# Kettle\n\nFill it (to the mark).',
      'Say how to fill it',
    ],
  });
});

test('Gitea: a card is dragged across a new board', async ({ studio, folder }) => {
  await using gitea = await startGitea(folder);
  const reset = async () => {
    await renewShop(gitea);
    for (const title of ['Order tea', 'Wash cups']) await gitea.api(`${SHOP}/issues`, { title });
  };
  await reset();
  const { project, me } = await signedIn(studio, gitea, '/tester/shop');
  const tab = (name) => `css: '.overflow-menu-items a[href$="/${name}"]'`;

  await me.click(tab('projects'));
  await me.click('{ role: link, label: New Project }');
  await me.type('css: "input[name=title]"', 'Opening day');
  await me.click('css: ".dropdown:has(> [name=template_type])"');
  await me.click('{ css: .menu .item, text: Basic Kanban }');
  await me.click('{ role: button, label: Create Project }');
  await me.sees('{ role: link, label: Opening day }');
  await me.click(tab('issues'));
  await me.click('css: .issue-checkbox-all');
  await me.click('{ css: "#issue-actions .dropdown > .text", text: Project }');
  await me.click('{ css: "#issue-actions .menu .item", text: Opening day }');
  await me.sees('css: "#issue-list a.project"', 2);
  await me.click(tab('projects'));
  await me.click('{ role: link, label: Opening day }');
  await me.drag(
    '{ css: .issue-card, text: Wash cups }',
    '{ css: .project-column .cards, index: 2 }',
  );

  const pageAt = async (path) => (await fetch(new URL(path, gitea.url))).text();
  await expectVerifiedAndRepeatable(studio, project, {
    env,
    plant: () => refuseWrites(gitea),
    reset,
    // Boards have no API.
    async outcome() {
      const [path] = /\/tester\/shop\/projects\/\d+/.exec(await pageAt('/tester/shop/projects'));
      return (await pageAt(path))
        .match(/Backlog|To Do|In Progress|Done|Order tea|Wash cups/g)
        .filter((name, at, all) => all.indexOf(name) === at);
    },
    expected: () => ['Backlog', 'Order tea', 'To Do', 'In Progress', 'Wash cups', 'Done'],
  });
});

test('Gitea: a new file goes through a pull request', async ({ studio, folder }) => {
  await using gitea = await startGitea(folder);
  const { project, me } = await signedIn(studio, gitea, '/tester/shop');

  await me.click('{ css: .dropdown.button, text: Add File }');
  await me.click('{ css: .menu .item, text: New File }');
  await me.type('css: "#file-name"', 'prices.txt');
  await me.type('css: .monaco-editor .view-lines', 'sencha 4\nassam 3');
  await me.click('css: "[value=commit-to-new-branch]"');
  await me.click('css: "[name=new_branch_name]"');
  await me.press('ControlOrMeta+A');
  await me.keys('prices');
  await me.click('css: "#commit-button"');
  await me.click('{ role: button, label: New Pull Request }');
  await me.type('css: textarea.markdown-text-editor', 'For the spring');
  await me.click('{ role: button, label: Create Pull Request }');
  await me.click('css: .merge-button .dropdown');
  await me.click('{ css: .merge-button .menu .item, text: Create squash commit }');
  await me.click('css: .merge-button > button');
  await me.click('css: "button[name=do]"');
  await me.sees('{ css: .issue-state-label, text: Merged }');

  await expectVerifiedAndRepeatable(studio, project, {
    env,
    plant: () => refuseWrites(gitea),
    reset: () => renewShop(gitea),
    async outcome() {
      const { body, merged, head } = await gitea.api(`${SHOP}/pulls/1`);
      const commits = await gitea.api(`${SHOP}/commits`);
      return [body, merged, head?.label, commits.length, await fileIn(gitea, SHOP, 'prices.txt')];
    },
    expected: () => ['For the spring', true, 'prices', 2, 'sencha 4\nassam 3'],
  });
});

// Where Gitea and its own document differ.
import { PASSWORD } from './gitea.ts';

/** A text is the input's value. */
const given = (values, more) => ({
  inputs: Object.fromEntries(
    Object.entries(values).map(([name, said]) => [
      name,
      { required: true, ...(typeof said === 'string' ? { example: said } : said) },
    ]),
  ),
  ...more,
});
/** Nothing creates a `fixture`, so the example is taken. */
const seeded = (example) => ({ resource: 'fixture', example });
const inRepo = (repo, more) => given({ owner: seeded('tester'), repo: seeded(repo), ...more });
const each = (ids, declared) => Object.fromEntries(ids.map((id) => [id, declared]));
const MAIN = seeded('main');
const runners = (scope, first, place = {}) => ({
  [`get${scope}Runner`]: given({ ...place, runner_id: seeded(`${first}`) }),
  [`delete${scope}Runner`]: given({ ...place, runner_id: seeded(`${first + 1}`) }),
});

/** What its user would add in `api.operations`, as the document does not say it. */
// prettier-ignore
export const DECLARED = {
  // Fields that are not marked as required, and values that have no example.
  ...each(['createCurrentUserRepo', 'createOrgRepo'], given({ auto_init: 'true' })),
  adminCreateUser: given({ password: PASSWORD }),
  orgCreateTeam: given({ units: '["repo.code"]', permission: 'read' }),
  repoCreateBranchProtection: given({ rule_name: 'main' }),
  repoCreateTagProtection: given({ name_pattern: 'v1', whitelist_usernames: '["keeper"]' }),
  repoCreatePullRequest: given({ base: 'main', head: 'work' }, { after: 'repoChangeFiles' }),
  repoChangeFiles: given({ new_branch: 'work' }),
  repoCreatePullReview: given({ body: 'Fine' }),
  repoSubmitPullReview: given({ body: 'Fine', event: 'COMMENT' }),
  ...each(['repoCreateStatus', 'repoListStatuses'], given({ sha: MAIN })),
  repoTransfer: given({ new_owner: seeded('tester') }),
  repoCreateTag: given({ message: 'First' }),
  ...each(['repoUpdateFile', 'repoDeleteFile'], given({ sha: { resource: 'content' } })),
  issueAddLabel: given({ labels: { resource: 'label' } }),
  ...each(['issuePostIssueReaction', 'issuePostCommentReaction'], given({ content: 'heart' })),
  ...each(['repoGetCombinedStatusByRef', 'repoListStatusesByRef'], given({ ref: MAIN })),
  repoListGitRefs: given({ ref: seeded('heads') }),
  ...each(['userCreateOAuth2Application', 'userUpdateOAuth2Application'], given({ redirect_uris: '["http://localhost/"]' })),
  userCreateToken: given({ scopes: '["read:user"]' }),

  // States.
  ...each(['orgIsMember', 'orgDeleteMember', 'orgPublicizeMember'], { after: 'orgAddTeamMember' }),
  ...each(['repoListTeams', 'repoAddTeam'], { after: ['createOrgRepo', 'orgCreateTeam'] }),
  orgAddTeamRepository: { after: 'createOrgRepo' },
  orgGetUserPermissions: { after: 'orgAddTeamMember' },
  userCheckFollowing: given({ username: seeded('keeper'), target: { resource: 'user' } }, { after: 'userCurrentPutFollow' }),
  ...each(['repoPullRequestIsMerged', 'repoGetCommitPullRequest'], { after: 'repoMergePullRequest' }),
  repoUpdatePullRequest: { after: ['repoCreatePullRequest', 'repoCreateFile'] },
  moveIssuePin: { after: 'pinIssue' },
  repoGetWikiPages: { after: 'repoCreateWikiPage' },
  ...each(['repoGetReleaseByTag', 'repoDeleteReleaseByTag'], given({ tag: { resource: 'release' } })),

  // What gitea-seed.ts has put there.
  adminAdoptRepository: inRepo('stray'),
  adminDeleteUnadoptedRepository: inRepo('litter'),
  acceptRepoTransfer: { ...inRepo('gift'), after: [] },
  rejectRepoTransfer: { ...inRepo('burden'), after: [] },
  repoMergeUpstream: inRepo('shop', { owner: seeded('keeper'), branch: 'main' }),
  repoGetNote: inRepo('works', { sha: MAIN }),
  repoCancelScheduledAutoMerge: { ...inRepo('reviewed', { index: seeded('1') }), after: [] },
  ...each(['repoDismissPullReview', 'repoUnDismissPullReview'], inRepo('reviewed', { index: seeded('1'), id: seeded('1') })),
  ...runners('Admin', 1),
  ...runners('Org', 3, { org: seeded('guild') }),
  ...runners('Repo', 5, { owner: seeded('tester'), repo: seeded('works') }),
  ...runners('User', 7),
  ...each(['getArtifact', 'downloadArtifact'], inRepo('works', { artifact_id: seeded('1') })),
  deleteArtifact: inRepo('works', { artifact_id: seeded('2') }),
  ...each(['getWorkflowJob', 'downloadActionsRunJobLogs'], inRepo('works', { job_id: seeded('1') })),
  ...each(['GetWorkflowRun', 'getArtifactsOfRun', 'listWorkflowRunJobs'], inRepo('works', { run: seeded('1') })),
  deleteActionRun: inRepo('idle', { run: seeded('3') }),
  ...each(['ActionsGetWorkflow', 'ActionsEnableWorkflow', 'ActionsDisableWorkflow'], inRepo('switched', { workflow_id: seeded('a.yml') })),
  ActionsDispatchWorkflow: inRepo('works', { workflow_id: seeded('a.yml') }),
};

// Each wants a field that its schema does not require, or a format that it does not state.
// prettier-ignore
const ASK_FOR_MORE = ['adminAddUserBadges', 'adminCreatePublicKey', 'adminEditUser', 'issueCreateIssueBlocking', 'issueCreateIssueDependencies', 'issueEditIssueAttachment', 'issueEditIssueCommentAttachment', 'orgUpdateAvatar', 'repoApplyDiffPatch', 'repoCreateKey', 'repoGetFileContents', 'repoGetFileContentsPost', 'repoUpdateAvatar', 'userAddEmail', 'userCurrentPostGPGKey', 'userCurrentPostKey', 'userUpdateAvatar', 'userVerifyGPGKey'];

/** Why a scenario failed, if it is for a fault of Gitea's or of its document. */
export function causeOf(failure, { paths }) {
  const [, id] = /^step \d+ \(\w+\): (\w+)/.exec(failure) ?? [];
  const operation = Object.values(paths)
    .flatMap((item) => Object.values(item))
    .find(({ operationId }) => operationId === id);
  const [, status] = /Expected status \d+, but it is (201|404)/.exec(failure) ?? [];
  if (/cases failed[^]*but it is (20[01]|409|500|404 .*new owner)/.test(failure))
    return 'Gitea does not refuse bad input as such';
  if (failure.includes('The answer breaks the contract'))
    return "Gitea's answer breaks its document";
  if (ASK_FOR_MORE.includes(id)) return 'Gitea asks for more than its schema does';
  if (status && !(status in operation.responses))
    return 'Gitea answers with an undocumented status';
  return undefined;
}

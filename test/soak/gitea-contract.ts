// Where Gitea and its own document differ.
import { PASSWORD } from './gitea.ts';

const given = (values) => ({
  inputs: Object.fromEntries(
    Object.entries(values).map(([name, example]) => [name, { required: true, example }]),
  ),
});
const NEEDS_A_COMMIT =
  /^\/repos\/\{owner\}\/\{repo\}\/(branches|commits|git|contents|file-|raw|media|archive|tags|releases|statuses|pulls|compare|diffpatch|editorconfig|actions\/workflows)/;
const SHOP = {
  owner: { resource: 'fixture', example: 'tester' },
  repo: { resource: 'fixture', example: 'shop' },
};

/** What its user would add in `api.operations`, as the document does not say it. */
export function declarations({ paths }) {
  const onShop = Object.entries(paths)
    .filter(([path]) => NEEDS_A_COMMIT.test(path))
    .flatMap(([, item]) => Object.values(item))
    .map(({ operationId }) => [operationId, { inputs: SHOP }]);
  return {
    ...Object.fromEntries(onShop),
    adminCreateUser: given({ password: PASSWORD }),
    orgCreateTeam: given({ units: '["repo.code"]', permission: 'read' }),
    repoCreateBranchProtection: given({ rule_name: 'main' }),
    repoAddCollaborator: { inputs: { collaborator: { resource: 'fixture', example: 'tester' } } },
  };
}

// prettier-ignore
const ASK_FOR_MORE = ['adminAddUserBadges', 'adminCreatePublicKey', 'adminEditUser', 'issueCreateIssueBlocking', 'issueCreateIssueDependencies', 'issueEditIssueAttachment', 'issueEditIssueCommentAttachment', 'issuePostCommentReaction', 'issuePostIssueReaction', 'orgUpdateAvatar', 'repoApplyDiffPatch', 'repoCreateKey', 'repoCreatePullRequest', 'repoCreateTagProtection', 'repoGetFileContents', 'repoGetFileContentsPost', 'repoUpdateAvatar', 'userAddEmail', 'userCreateOAuth2Application', 'userCreateToken', 'userCurrentPostGPGKey', 'userCurrentPostKey', 'userUpdateAvatar', 'userVerifyGPGKey'];
// prettier-ignore
const NEED_A_STATE = ['acceptRepoTransfer', 'adminAdoptRepository', 'adminDeleteUnadoptedRepository', 'adminDeleteUser', 'getNodeInfo', 'getSigningKey', 'getSigningKeySSH', 'issueDeleteStopWatch', 'issueStopStopWatch', 'orgIsMember', 'orgIsPublicMember', 'rejectRepoTransfer', 'repoChangeFiles', 'repoGetCombinedStatusByRef', 'repoGetCommitPullRequest', 'repoGetLatestRelease', 'repoGetNote', 'repoGetWikiPages', 'repoListGitRefs', 'repoListStatusesByRef', 'repoListTeams', 'repoMergeUpstream', 'repoSigningKey', 'repoSigningKeySSH', 'repoTransfer', 'repoUpdateFile'];

/** Why a scenario failed, if that is known. The last two are no fault of Gitea's. */
export function causeOf(failure) {
  const [, operation] = /^(?:step \d+ \(\w+\): |cleanup: undo )(\w+)/.exec(failure) ?? [];
  if (/cases failed[^]*but it is (20[01]|409|500)/.test(failure))
    return 'Gitea does not refuse bad input';
  if (/The answer breaks the contract|Expected status 200, but it is 201/.test(failure))
    return "Gitea's answer breaks its document";
  if (ASK_FOR_MORE.includes(operation)) return 'Gitea asks for more than its schema does';
  if (/selects no values in (\[\]|\{"\w+":\[\])/.test(failure)) return 'A list is empty';
  if (NEED_A_STATE.includes(operation)) return 'The plan does not set up the state';
  return undefined;
}

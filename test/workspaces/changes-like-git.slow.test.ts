import { test } from 'vitest'
import { testApp } from '../app/fixtures/test-app.ts'
import { expectLikeGit, generatedTree } from './fixtures/like-git.ts'

test.each(Array.from({ length: 6 }, (_, at) => at + 2))(
  'the tree of seed %i has the counts and the diffs of git',
  async (seed) => {
    const repo = generatedTree(seed)
    const app = await testApp({ folder: repo.path })
    await expectLikeGit(app, app.workspace.id, repo)
  },
)

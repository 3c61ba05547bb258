// Package leaktest holds only the test that nobody in a team receives what is not theirs.
//
// It plants marked text in every private place, changes who may see what at random, and calls every route,
// operation and tool as every person. Each reply is searched for marks, and each mark knows who may receive it.
// GRAFT_TEST_KANBOARD_URL runs it on a real Kanboard, in users and projects of its own.
package leaktest

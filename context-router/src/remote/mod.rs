//! Search servers, for the repositories that are not checked out.
//!
//! A server only supplies the files that could hold an answer. They are mounted beside the roots,
//! and the query then runs as it would if they were on disk.

mod needs;
mod push;
mod settings;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::Instant;

use context_cache::internal::Checkout;
use context_core::internal::{Codebase, Interrupt, Operation, parallel_map, path};
use context_core::{Error, Result, Snapshot};
use context_remote::{Fetched, Need, RemoteFile, Scope, short_name};

use crate::engine::Found;
use crate::findings::Findings;
use crate::names::split_range;
use crate::query_context::QueryContext;
use crate::roots::{Mount, Root, View};
use needs::Address;
pub use push::{Push, PushReport};
pub(crate) use settings::Corpora;
use settings::Server;

/// The most candidate files that are fetched for one need: usually, when the query lifts its
/// budget, and for ranking.
const MAX_FILES: usize = 200;
const MAX_FILES_FOR_ALL: usize = 10_000;
const MAX_FILES_TO_RANK: usize = 40;

/// As much of a commit's id as is shown.
const COMMIT_DIGITS: usize = 10;

/// The share of a query's remaining time that servers get. The rest is for answering.
const SHARE_OF_TIME: f32 = 0.5;

/// Finds the evidence for an operation, in the checkouts and, if they are wanted, on the servers.
pub(crate) fn find<'a>(
    cx: QueryContext<'a>,
    corpora: &Corpora,
    operation: &Operation,
) -> Result<Found<'a>> {
    if is_requested(&cx, operation) {
        let servers: Vec<&Server> = corpora.servers()?.iter().collect();
        if servers.is_empty() {
            return Err(corpora.none_configured());
        } else if needs::of(operation).is_empty() {
            return Err(Error::invalid(
                "a remote corpus cannot answer this",
                "check the repositories out and give each as a root",
            ));
        }
        return find_with(&cx, operation, &servers);
    }
    let mut local = Found::locally(cx, operation)?;
    let is_sufficient = !local.findings.candidates.is_empty() && !local.findings.is_second_best;
    if is_sufficient || local.cx.options.remote == Some(false) {
        return Ok(local);
    }
    let servers = corpora.servers().unwrap_or_else(|error| {
        local
            .findings
            .notes
            .push(format!("No remote corpus was asked: {error}."));
        &[]
    });
    let escalating: Vec<&Server> = servers.iter().filter(|server| server.escalates).collect();
    if escalating.is_empty() || needs::of(operation).is_empty() {
        return Ok(local);
    }
    find_with(&local.cx, operation, &escalating)
}

/// Whether the caller asks for servers, by option or by naming a file on one.
fn is_requested(cx: &QueryContext<'_>, operation: &Operation) -> bool {
    let is_remote = |text: &String| {
        Address::parse(text).is_some() && cx.resolve_file(split_range(text).0).is_none()
    };
    cx.options.remote.unwrap_or_else(|| {
        needs::operands(&mut operation.clone())
            .iter()
            .any(is_remote)
    })
}

fn find_with<'a>(
    cx: &QueryContext<'a>,
    operation: &Operation,
    servers: &[&Server],
) -> Result<Found<'a>> {
    let wanted = needs::of(operation);
    let checked_out: Vec<String> = cx.roots().iter().flat_map(names_of).collect();
    let replies = parallel_map(servers, |server| fetch(cx, server, &wanted, &checked_out));
    let (mut files, mut gaps) = (Vec::new(), BTreeSet::new());
    for (server, reply) in servers.iter().zip(replies) {
        files.extend(reply.files);
        gaps.extend(
            reply
                .gaps
                .iter()
                .map(|gap| format!("The corpus {} {gap}.", server.name)),
        );
    }
    let remote = mounts(files);
    let mut operation = operation.clone();
    let operands = needs::operands(&mut operation).iter_mut();
    let notes: Vec<String> = operands
        .filter_map(|text| follow_commit(text, &remote))
        .collect();
    let first_gap = gaps.first().cloned();
    let view = View::new(
        [cx.view.mounts.clone(), remote].concat(),
        Vec::from_iter(gaps),
    );
    let mut found = match (Found::locally(cx.with_view(view), &operation), first_gap) {
        // A file is not missing just because its server is.
        (Err(Error::NoSuchFile { path, .. }), Some(gap)) => {
            return Err(Error::invalid(format!("cannot get {path}"), gap));
        }
        (found, _) => found?,
    };
    found.findings.notes.extend(notes);
    found
        .findings
        .backends
        .extend(servers.iter().map(|server| server.kind.name().to_owned()));
    keep_hints_remote(&mut found.findings);
    Ok(found)
}

/// What a hint promises includes remote evidence, so it must ask the servers too.
fn keep_hints_remote(findings: &mut Findings) {
    let overflows = findings.overflows.iter_mut().map(|it| &mut it.query);
    let omissions = findings.omissions.iter_mut().map(|it| &mut it.query);
    for query in overflows.chain(omissions).chain([&mut findings.show_all]) {
        *query = query.clone().with_remote(true);
    }
}

fn fetch(
    cx: &QueryContext<'_>,
    server: &Server,
    wanted: &[needs::Wanted],
    checked_out: &[String],
) -> Fetched {
    let now = Instant::now();
    let remaining = cx
        .interrupt()
        .deadline
        .map(|at| at.saturating_duration_since(now).mul_f32(SHARE_OF_TIME));
    let allowed = remaining.map_or(server.timeout, |remaining| remaining.min(server.timeout));
    let interrupt = Interrupt {
        deadline: now.checked_add(allowed),
        ..cx.interrupt().clone()
    };
    let mut all = Fetched::default();
    for needs::Wanted { need, repository } in wanted {
        let is_ranked = matches!(need, Need::Words(_));
        // Ranked search is the last resort of a plan, so it is not worth a request before then.
        if is_ranked && !all.files.is_empty() {
            continue;
        }
        let scope = Scope {
            only: repository.clone(),
            except: if repository.is_some() {
                Vec::new()
            } else {
                checked_out.to_vec()
            },
            max_files: match cx.options.all {
                _ if is_ranked => MAX_FILES_TO_RANK,
                true => MAX_FILES_FOR_ALL,
                false => MAX_FILES,
            },
        };
        match server.corpus().fetch(need, &scope, &interrupt) {
            Ok(fetched) => {
                all.files.extend(fetched.files);
                all.gaps.extend(fetched.gaps);
            }
            Err(fault) => {
                all.gaps.push(fault.to_string());
                break;
            }
        }
    }
    all
}

/// A mount for each repository. Of two copies of a file, a whole one wins over some of its lines.
fn mounts<'a>(mut files: Vec<RemoteFile>) -> Vec<Mount<'a>> {
    // Names come from a server, so they are made safe to print and kept inside their mount.
    let clean =
        |name: &str| path::join("", &path::encode(name.as_bytes())).filter(|name| !name.is_empty());
    files.sort_by_key(|file| (file.is_whole, file.text.len()));
    let mut by_repository: BTreeMap<String, BTreeMap<String, RemoteFile>> = BTreeMap::new();
    for file in files {
        if let Some((repository, path)) = clean(&file.repository).zip(clean(&file.path)) {
            by_repository
                .entry(repository)
                .or_default()
                .insert(path, file);
        }
    }
    let mount = |(repo, files): (String, BTreeMap<String, RemoteFile>)| {
        let commit = files
            .values()
            .find_map(|file| file.commit.as_deref()?.get(..COMMIT_DIGITS));
        let commit = commit.filter(|id| needs::is_commit(id)).unwrap_or("HEAD");
        let excerpts: HashSet<String> = files
            .iter()
            .filter(|(_, file)| !file.is_whole)
            .map(|(path, _)| path.clone())
            .collect();
        Mount {
            folder: format!("{repo}@{commit}"),
            snapshot: Snapshot::in_memory(files.iter().map(|(path, file)| (path, &file.text))),
            repo: repo.into(),
            commit: Some(commit.into()),
            excerpts,
            root: None,
        }
    };
    by_repository.into_iter().map(mount).collect()
}

/// Points an address at the commit that its server holds, and says so if that is another one.
fn follow_commit(text: &mut String, remote: &[Mount<'_>]) -> Option<String> {
    let address = Address::parse(text)?;
    let mount = remote
        .iter()
        .find(|mount| *mount.repo == *address.repository)?;
    let current = mount.commit.as_deref()?;
    let is_same = address.commit == "HEAD"
        || current.starts_with(address.commit)
        || address.commit.starts_with(current);
    let note = (!is_same).then(|| {
        format!(
            "{} has moved on from {} to {current}.",
            mount.repo, address.commit
        )
    });
    *text = format!("{}/{}", mount.folder, address.rest);
    note
}

/// The short names under which a server may know a checkout: its folder's, and its origin's.
fn names_of(root: &Root) -> impl Iterator<Item = String> {
    let names = [Some(root.name.clone()), origin_name(root)];
    names.into_iter().flatten().map(|name| short_name(&name))
}

/// The path of a hosted origin, such as `shop/api`. Its last part alone could be that of another
/// repository, which a push would then replace.
fn origin_name(root: &Root) -> Option<String> {
    let url = root.worktree.origin_url()?;
    let (host, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/')?,
        None => url.split_once(':')?,
    };
    // A clone of a local folder has no host, or a drive's letter in its place.
    (host.len() > 1).then(|| path.trim_matches('/').trim_end_matches(".git").to_owned())
}

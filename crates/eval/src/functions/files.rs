//! Paths, and the files of the scenario.

use std::borrow::Cow;

use base64::Engine;
use planscope_scenario::join_path;
use planscope_value::{Type, Value};

use super::encoding::BASE64;
use super::strings::text;
use super::{
    Blame, Bool, Call, Failure, Function, Outcome, Parameter, Set, Text, Trait, fail, function, glob,
};
use crate::environment::STAND_IN_TOP_FOLDER;
use crate::limits::allow_text;

const STAND_IN_HOME: &str = "/home/user";

pub(super) const PATH: &[Parameter] = &[Text.named("path")];

pub(super) const FUNCTIONS: &[Function] = &[
    function("basename", PATH, Text, "The last part of a path.", |call| {
        let path = call.text(0);
        text(path.rsplit('/').find(|part| !part.is_empty()).unwrap_or(if path.is_empty() {
            "."
        } else {
            "/"
        }))
    }),
    function("dirname", PATH, Text, "A path without its last part.", |call| {
        text(join_path("", call.text(0).trim_end_matches(|character| character != '/')))
    }),
    function("abspath", PATH, Text, "A path as seen from the top of the file system.", |call| {
        let environment = call.evaluator.environment;
        if environment.files.working_folder().is_none() && !call.text(0).starts_with('/') {
            call.approximate("Planscope does not know where these files are on a disk, so the start of the path is made up.");
        }
        text(join_path(&environment.working_folder(), call.text(0)))
    }),
    function("pathexpand", PATH, Text, "Replaces a leading ~ with the home folder.", |call| {
        text(expand_home(call)?)
    }),
    function("file", PATH, Text, "The text of a UTF-8 file.", |call| text(read_text(call)?))
        .with(Trait::READS_FILES),
    function("filebase64", PATH, Text, "The bytes of a file, in Base64.", |call| {
        let bytes = read(call).blaming(0)?;
        allow_text(bytes.len())?;
        text(BASE64.encode(bytes))
    })
    .with(Trait::READS_FILES),
    function("fileexists", PATH, Bool, "Whether there is a file at a path.", |call| {
        let (files, path) = (call.evaluator.environment.files, locate(call, &expand_home(call)?));
        let exists = files.read(&path).is_some();
        if !exists && !files.list(&path).is_empty() {
            return fail(format!("{} is a folder", call.quote(call.text(0))));
        }
        Ok(exists.into())
    })
    .with(Trait::READS_FILES),
    function(
        "fileset",
        &[Text.named("path"), Text.named("pattern")],
        Set(&Text),
        "The files in a folder that match a pattern with *, **, ?, [a-z] or {a,b}.",
        file_set,
    )
    .with(Trait::READS_FILES),
];

fn expand_home(call: &Call) -> Result<String, Failure> {
    let Some(rest) = call.text(0).strip_prefix('~') else { return Ok(call.text(0).into()) };
    if !rest.is_empty() && !rest.starts_with(['/', '\\']) {
        return fail("only the current user's home folder can be written with ~");
    }
    let home = call.evaluator.environment.files.home_folder().unwrap_or_else(|| {
        call.approximate(format!(
            "Planscope does not know your home folder, and takes it to be {STAND_IN_HOME}."
        ));
        STAND_IN_HOME.into()
    });
    Ok(join_path(&home, rest.trim_start_matches('/')))
}

/// The path to ask [`Files`](planscope_scenario::Files) for. One that `abspath` made up leads back.
fn locate(call: &Call, path: &str) -> String {
    let (environment, path) = (call.evaluator.environment, join_path("", path));
    let is_made_up = environment.files.working_folder().is_none() && path.starts_with(STAND_IN_TOP_FOLDER);
    if is_made_up { relative(&environment.working_folder(), &path) } else { path }
}

/// The way from one clean path to another.
fn relative(from: &str, to: &str) -> String {
    let [from, to] =
        [from, to].map(|path| path.split('/').filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    join_path(&"../".repeat(from.len() - shared), &to[shared..].join("/"))
}

/// The file that the first argument names.
pub(super) fn read<'e>(call: &Call<'_, 'e>) -> Result<Cow<'e, [u8]>, Failure> {
    let environment = call.evaluator.environment;
    let Some(bytes) = environment.files.read(&locate(call, &expand_home(call)?)) else {
        let path = call.quote(call.text(0));
        return fail(format!(
            "there is no file at {path}; it must be among the configuration's files before the run starts"
        ));
    };
    environment.spend(bytes.len() / 256)?;
    Ok(bytes)
}

pub(super) fn read_text(call: &Call) -> Result<String, Failure> {
    let bytes = read(call).blaming(0)?;
    allow_text(bytes.len())?;
    Ok(String::from_utf8(bytes.into())
        .or(Err("the file is not UTF-8 text; filebase64 and filesha256 take any file"))?)
}

fn file_set(call: &mut Call) -> Outcome {
    let folder = locate(call, call.text(0));
    let found =
        glob::find(call.evaluator.environment, &join_path(&folder, call.text(1).trim_start_matches('/')))?;
    Ok(Value::set(Type::String, found.iter().map(|path| Value::string(relative(&folder, path)))))
}

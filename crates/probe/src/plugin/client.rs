use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use planscope_provider::pack::Pack;
use planscope_provider::schema::{ResourceSchema, SchemaKind};
use planscope_provider::validate::Problem;
use planscope_value::{Path as ValuePath, Step, Type, Value};

use super::journal::{Journal, Outcome};
use super::process::Process;
use super::protobuf::{Message, encode};
use super::{Method, PlanReply, PlanRequest, Subject, msgpack, schema};
use crate::isolation::Isolated;
use crate::settings::Settings;

/// A call that takes longer has hung, usually by retrying a request to the mock.
const CALL_TIME: Duration = Duration::from_mins(1);
const SET_UP_TIME: Duration = Duration::from_mins(10);

/// A type that kills the provider this often is asked no more, since each restart takes seconds.
const MAX_DEATHS: usize = 24;
const DEATHS_PER_HANG: usize = 8;

/// The encoded `ClientCapabilities` of a Terraform that knows write-only arguments.
const CAPABILITIES: &[u8] = &[0x10, 1];

/// A provider binary that is started when first needed, and again after it dies.
pub struct Client {
    /// Prints why each plan is refused.
    pub verbose: bool,
    isolated: Isolated,
    binary: PathBuf,
    environment: Vec<(String, String)>,
    /// The request that configures the provider, once its schema is known.
    configuration: Option<Vec<u8>>,
    process: Option<Process>,
    folder: PathBuf,
    journal: Journal,
    deaths: usize,
    /// What stops the whole probe, held until the current type is closed.
    failure: Option<anyhow::Error>,
}

impl Client {
    /// Also gives the provider's schemas. Replies are kept in `folder`.
    pub fn open(
        isolated: Isolated,
        binary: &Path,
        settings: &Settings,
        folder: &Path,
    ) -> Result<(Self, Pack)> {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let mut client = Self {
            verbose: false,
            isolated,
            binary: binary.to_owned(),
            environment: settings.environment(),
            configuration: None,
            process: None,
            folder: folder.to_owned(),
            journal: Journal::open(folder.join("schema")),
            deaths: 0,
            failure: None,
        };
        let reply = client.call(Method::GetSchema, &[]);
        client.failure.take().map_or(Ok(()), Err)?;
        let schemas = schema::read(&settings.provider, &reply.context("the provider gave no schema")?)?;
        client.journal.save()?;
        let block =
            schemas.provider_config()?.context("the provider has no schema of its own")?.block.clone();
        let config = dynamic_value(&settings.config(&block)?, block.implied_type());
        let version = planscope_scenario::Terraform::LATEST.to_string();
        client.configuration = Some(encode(&[(1, version.as_bytes()), (2, &config)]));
        client.process = None;
        Ok((client, schemas))
    }

    /// Runs `questions` about one type, with the journal named `topic`.
    pub fn about<T>(&mut self, topic: &str, questions: impl FnOnce(&mut dyn Subject) -> T) -> Result<T> {
        self.journal = Journal::open(self.folder.join(topic));
        self.deaths = 0;
        let answer = questions(self);
        self.journal.save()?;
        self.failure.take().map_or(Ok(answer), Err)
    }

    fn call(&mut self, method: Method, request: &[u8]) -> Option<Vec<u8>> {
        if self.deaths >= MAX_DEATHS || self.failure.is_some() {
            return None;
        }
        let outcome = match self.journal.get(method, request) {
            Some(outcome) => outcome,
            None => self.ask(method, request).map_err(|error| self.failure = Some(error)).ok()?,
        };
        match outcome {
            Outcome::Reply(reply) => return Some(reply),
            Outcome::Refused => {}
            Outcome::Crashed => self.deaths += 1,
            Outcome::Hung => self.deaths += DEATHS_PER_HANG,
        }
        None
    }

    fn ask(&mut self, method: Method, request: &[u8]) -> Result<Outcome> {
        let mut process = self.process.take().map_or_else(|| self.start(), Ok)?;
        let limit = if method == Method::GetSchema { SET_UP_TIME } else { CALL_TIME };
        let outcome = match process.call(method, request, limit) {
            Ok(reply) => {
                self.process = Some(process);
                reply.map_or(Outcome::Refused, Outcome::Reply)
            }
            Err(error) if error.is::<tokio::time::error::Elapsed>() => Outcome::Hung,
            Err(_) => Outcome::Crashed,
        };
        self.journal.insert(method, request, outcome.clone());
        Ok(outcome)
    }

    fn start(&self) -> Result<Process> {
        let mut process = Process::start(self.isolated, &self.binary, &self.environment)?;
        let Some(configuration) = &self.configuration else { return Ok(process) };
        let reply = process
            .call(Method::Configure, configuration, SET_UP_TIME)
            .context("cannot configure the provider")?;
        let problems = problems(&Message::parse(&reply.unwrap_or_default())?, 1)?;
        if let Some(Problem { summary, detail, .. }) = problems.iter().find(|problem| problem.is_error()) {
            bail!(
                "the provider refuses its settings; give others with --settings, or use --schema-only\n{summary}\n{detail}"
            );
        }
        Ok(process)
    }
}

impl Subject for Client {
    fn validate(&mut self, schema: &ResourceSchema, config: &Value) -> Option<Vec<Problem>> {
        let config = dynamic_value(config, schema.block.implied_type());
        let request = encode(&[(1, schema.name.as_bytes()), (2, &config), (3, CAPABILITIES)]);
        let reply = self.call(Method::Validate(schema.kind), &request)?;
        problems(&Message::parse(&reply).ok()?, 1).ok()
    }

    fn plan(&mut self, schema: &ResourceSchema, request: PlanRequest) -> Option<PlanReply> {
        debug_assert_eq!(schema.kind, SchemaKind::Resource);
        let ty = schema.block.implied_type();
        let [prior, proposed, config] =
            [request.prior, request.proposed, request.config].map(|v| dynamic_value(v, ty));
        let request = encode(&[(1, schema.name.as_bytes()), (2, &prior), (3, &proposed), (4, &config)]);
        let reply = self.call(Method::Plan, &request).and_then(|reply| plan_reply(&reply, ty).ok());
        if self.verbose {
            let errors = reply.iter().flat_map(|reply| &reply.problems).filter(|problem| problem.is_error());
            let reasons =
                errors.map(|error| format!("{} {}", error.summary, error.detail).replace('\n', " "));
            reasons
                .chain(reply.is_none().then(|| "no reply".into()))
                .for_each(|why| eprintln!("refused: {}: {why}", schema.name));
        }
        reply
    }
}

fn dynamic_value(value: &Value, ty: &Type) -> Vec<u8> {
    encode(&[(1, &msgpack::encode(value, ty))])
}

fn plan_reply(reply: &[u8], ty: &Type) -> Result<PlanReply> {
    let reply = Message::parse(reply)?;
    let planned = reply.message(1)?.bytes(1).map(|bytes| msgpack::decode(bytes, ty)).transpose()?;
    Ok(PlanReply {
        planned: planned.unwrap_or(Value::null(ty.clone())),
        requires_replace: reply.messages(2).map(|message| path(&message?)).collect::<Result<_>>()?,
        private: serde_json::from_slice(reply.bytes(3).unwrap_or_default()).unwrap_or_default(),
        problems: problems(&reply, 4)?,
        legacy_type_system: reply.flag(5),
    })
}

fn problems(reply: &Message, tag: u64) -> Result<Vec<Problem>> {
    let problem = |message: Result<Message>| {
        let message = message?;
        let make = if message.number(1) == Some(2) { Problem::warning } else { Problem::error };
        Ok(make(message.text(2), message.text(3), path(&message.message(4)?)?))
    };
    let mut problems = reply.messages(tag).map(problem).collect::<Result<Vec<_>>>()?;
    // Providers walk Go maps, whose order changes from run to run.
    problems.sort_by_cached_key(|problem| problem.path.to_string());
    Ok(problems)
}

fn path(message: &Message) -> Result<ValuePath> {
    let step = |step: Result<Message>| {
        let step = step?;
        Ok(match step.number(3) {
            Some(index) => Step::Index(index.try_into()?),
            None if step.bytes(1).is_some() => Step::Attribute(step.text(1).into()),
            None => Step::Key(step.text(2).into()),
        })
    };
    Ok(ValuePath(message.messages(1).map(step).collect::<Result<_>>()?))
}

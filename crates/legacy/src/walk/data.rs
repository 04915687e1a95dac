//! Data sources. One is read in the refresh if its arguments are known and it has no `depends_on`, and
//! otherwise in the apply.

use planscope_core::{DataRead, assumed};
use planscope_scenario::AssumptionKind;
use planscope_scenario::report::DataSource;
use planscope_value::Value;
use serde_json::Value as Json;

use super::resource::Arguments;
use super::{Site, Walk};
use crate::problem::Problem;
use crate::text::Event;

impl Walk<'_> {
    pub(super) fn is_put_off(&self, site: Site, arguments: &Arguments) -> bool {
        let is_switched = self
            .providers
            .get(&site.node.provider)
            .is_some_and(|configured| configured.provider().reads_during_apply(&arguments.schema.name));
        !arguments.config.is_wholly_known() || is_switched || !site.written.depends_on.is_empty()
    }

    pub(super) fn read(&mut self, site: Site, arguments: &Arguments) -> Option<Value> {
        let (address, span) = (arguments.address.to_string(), site.written.span);
        let given = match self.setting.scenario.data.get(&address).map(|text| serde_json::from_str(text)) {
            None => None,
            Some(Ok(given @ Json::Object(_))) => Some(given),
            Some(_) => {
                let problem = Problem::new("Invalid stand-in value", span)
                    .advising("The text given for it is not a JSON object.");
                return self.fail(problem, site.origin(&arguments.address));
            }
        };
        self.trail.events.push(Event::Refreshed { address: arguments.address.clone(), id: None });
        let (provider, config) = (self.providers.get(&site.node.provider)?, arguments.config.unmarked_deep());
        let reading = match provider.read_data(
            &arguments.schema,
            &config,
            given.as_ref(),
            self.setting.files,
            self.cloud,
        ) {
            Ok(reading) => reading,
            Err(problem) => {
                return self.fail(
                    Problem::new(problem.summary, span).advising(problem.detail),
                    site.origin(&arguments.address),
                );
            }
        };
        let source = match (given, reading.stand_in) {
            (Some(_), _) => DataSource::Given,
            (None, true) => DataSource::StandIn,
            (None, false) => DataSource::Computed,
        };
        if source == DataSource::StandIn {
            let message =
                "Planscope can't ask the real service, so what this data source returns is made up.";
            self.assume(AssumptionKind::StandInData, &address, message, span);
        }
        // What it works out from a secret is one too.
        let marks = arguments.config.deep_marks();
        let value = assumed::invented(&reading.value).map_children(&mut |step, value| {
            value.clone().marked(if config.child(&step).is_some_and(Value::is_null) {
                marks
            } else {
                value.marks()
            })
        });
        let value = arguments.marked(&value);
        self.trail.data.push(DataRead { address: arguments.address.clone(), value: value.clone(), source });
        self.store(site, arguments, value.clone()).map(|()| value)
    }
}

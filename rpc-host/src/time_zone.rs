//! Time zones. The device has its own `TZ`, so the host's C library, which has one for the whole
//! process, cannot answer for it.

use std::env;
use std::error::Error;
use std::fs::{self, File};
use std::io::Read;

use c_calendar::{Offset, WallClock};
use rpc_proto::extension::ZoneTime;
use tz::timezone::{LocalTimeType, TimeZone, TimeZoneSettings, TransitionRule};

/// Far more than any zone's file needs.
const LARGEST_FILE: u64 = 1 << 20;

/// The zone that was last asked for, and its name.
#[derive(Default)]
pub(crate) struct Zones(Option<(Vec<u8>, Zone)>);

impl Zones {
    /// The zone that `name` stands for in `TZ`, or the host's if it is empty.
    pub(crate) fn get(&mut self, name: &[u8]) -> &Zone {
        self.0.take_if(|(last, _)| last != name);
        &self.0.get_or_insert_with(|| (name.to_vec(), Zone::new(name))).1
    }
}

/// `None` is UTC, which is also what C makes of a name that means nothing.
pub(crate) struct Zone(Option<TimeZone>);

impl Zone {
    fn new(name: &[u8]) -> Self {
        let name = match name {
            [] => env::var("TZ").unwrap_or_else(|_| "/etc/localtime".into()),
            _ => String::from_utf8_lossy(name).into(),
        };
        let settings = TimeZoneSettings::new(TimeZoneSettings::DEFAULT_DIRECTORIES, read_zone_file);
        // A daylight saving time that comes without dates has those of the United States.
        let with_dates = |_| settings.parse_posix_tz(&format!("{name},M3.2.0,M11.1.0"));
        Self(settings.parse_posix_tz(&name).or_else(with_dates).ok())
    }

    pub(crate) fn at(&self, time: i64) -> ZoneTime {
        let Some(zone) = &self.0 else { return ZoneTime::universal(time) };
        match zone.find_local_time_type(time) {
            Ok(kind) => describe(kind, time),
            // The zone's rules end before then.
            Err(_) => ZoneTime { time, ..self.latest()[0] },
        }
    }

    pub(crate) fn when(&self, clock: WallClock) -> ZoneTime {
        self.at(clock.time(|time| {
            let ZoneTime { offset, is_dst, .. } = self.at(time);
            Offset { seconds: offset, is_dst: is_dst != 0 }
        }))
    }

    /// The latest standard time, and the latest daylight saving time or else the first again.
    pub(crate) fn latest(&self) -> [ZoneTime; 2] {
        let Some(zone) = self.0.as_ref().map(TimeZone::as_ref) else {
            return [ZoneTime::universal(0); 2];
        };
        let kinds = zone.local_time_types();
        let past = zone.transitions().iter().map(|change| &kinds[change.local_time_type_index()]);
        let future = match zone.extra_rule() {
            Some(TransitionRule::Fixed(kind)) => vec![kind],
            Some(TransitionRule::Alternate(rule)) => vec![rule.std(), rule.dst()],
            None => Vec::new(),
        };
        let history = past.chain(future);
        let latest = |is_dst: bool| history.clone().rfind(|kind| kind.is_dst() == is_dst);
        let standard = latest(false).unwrap_or(&kinds[0]);
        [standard, latest(true).unwrap_or(standard)].map(|kind| describe(kind, 0))
    }
}

fn describe(kind: &LocalTimeType, time: i64) -> ZoneTime {
    let mut name = [0; 8];
    let letters = kind.time_zone_designation().bytes();
    name[..7].iter_mut().zip(letters).for_each(|(place, letter)| *place = letter);
    ZoneTime { time, offset: kind.ut_offset(), is_dst: kind.is_dst().into(), name }
}

/// The device chooses the path, which may be that of a pipe or of something endless.
fn read_zone_file(path: &str) -> Result<Vec<u8>, Box<dyn Error + Send + Sync>> {
    if !fs::metadata(path)?.is_file() {
        return Err("not a file".into());
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST_FILE).read_to_end(&mut bytes)?;
    Ok(bytes)
}

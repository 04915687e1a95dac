use crate::{Path, Step, Value};

bitflags::bitflags! {
    /// Labels that follow a value into everything computed from it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u8 {
        const SENSITIVE = 1;
        const EPHEMERAL = 2;
    }
}

impl Value {
    /// The marks on the value itself.
    pub fn marks(&self) -> Marks {
        self.marks
    }

    /// The marks on the value and on everything inside it.
    pub fn deep_marks(&self) -> Marks {
        self.summary().marks
    }

    pub fn is_sensitive(&self) -> bool {
        self.marks.contains(Marks::SENSITIVE)
    }

    /// Adds marks to the value itself.
    pub fn marked(mut self, marks: Marks) -> Self {
        self.marks |= marks;
        self
    }

    /// Removes the marks of the value itself, and leaves those inside.
    pub fn unmarked(mut self) -> Self {
        self.marks = Marks::empty();
        self
    }

    pub fn unmarked_deep(&self) -> Self {
        self.without_marks(Marks::all())
    }

    /// Removes these marks at every depth.
    pub fn without_marks(&self, marks: Marks) -> Self {
        let mut value = Self { data: self.data.clone(), marks: self.marks - marks };
        if value.deep_marks().intersects(marks) {
            value = value.map_children(&mut |_, child| child.without_marks(marks));
        }
        value
    }

    /// The places that carry `mark`.
    pub fn marked_paths(&self, mark: Marks) -> Vec<Path> {
        let mut paths = vec![];
        self.walk(&mut |path, value| {
            if value.marks.intersects(mark) {
                paths.push(path.clone());
            }
            value.deep_marks().intersects(mark)
        });
        paths
    }

    /// Marks the place at `path`, if there is one.
    pub fn marked_at(&self, path: &[Step], marks: Marks) -> Self {
        self.updated_at(path, &mut |value| value.clone().marked(marks))
    }

    /// Adds the marks that `other` has at the same places.
    pub fn marked_like(&self, other: &Self) -> Self {
        let value = self.clone().marked(other.marks);
        if other.values().all(|child| child.deep_marks().is_empty()) {
            return value;
        }
        value.map_children(&mut |step, child| match other.child(&step) {
            Some(twin) => child.marked_like(twin),
            None => child.clone(),
        })
    }
}

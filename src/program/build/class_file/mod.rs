//! Just enough of the class file format (JVM specification, chapter 4) to find `main` and to
//! adapt a class for the shims.

mod overflow;

use std::ops::Range;

pub use overflow::OVERFLOW_CLASS;

const STATIC: u16 = 0x0008;
const FINAL: u16 = 0x0010;
const SYNTHETIC: u16 = 0x1000;

const UTF8: u8 = 1;
const CLASS: u8 = 7;
const FIELD_REF: u8 = 9;
const METHOD_REF: u8 = 10;

/// The class of the shim. It has members of the same names and types as those in `REDIRECTED`.
pub const SHIM_CLASS: &str = "banrye/Warm";

const REDIRECTED: [(&str, &str); 4] = [
    ("java/lang/System", "exit"),
    ("java/io/FileDescriptor", "in"),
    ("java/io/FileDescriptor", "out"),
    ("java/io/FileDescriptor", "err"),
];

/// What `<clinit>` is renamed to, so that the shim can call it. It has the same length.
const REPLAYABLE_INITIALIZER: &[u8; 8] = b"$clinit$";

pub struct ClassFile {
    bytes: Vec<u8>,
    /// Where each constant starts, by index; 0 for the indices that are not used.
    constants: Vec<usize>,
    pool_end: usize,
    fields: Vec<Member>,
    methods: Vec<Member>,
}

struct Member {
    start: usize,
    /// A field that the JVM sets from a `ConstantValue` attribute, and no code assigns.
    constant: bool,
    /// The content of a method's `Code` attribute.
    code: Option<Range<usize>>,
}

impl ClassFile {
    pub fn parse(bytes: Vec<u8>) -> Option<Self> {
        let (fields, methods) = (Vec::new(), Vec::new());
        let mut class = Self { bytes, constants: vec![0], pool_end: 0, fields, methods };
        let mut at = 10;
        while class.constants.len() < class.number(8)?.into() {
            class.constants.push(at);
            at += match *class.bytes.get(at)? {
                UTF8 => 3 + usize::from(class.number(at + 1)?),
                CLASS | 8 | 16 | 19 | 20 => 3,
                15 => 4,
                3 | 4 | FIELD_REF | METHOD_REF | 11 | 12 | 17 | 18 => 5,
                // A long or a double takes two indices.
                5 | 6 => {
                    class.constants.push(0);
                    9
                }
                _ => return None,
            };
        }
        class.pool_end = at;
        let interfaces = usize::from(class.number(at + 6)?);
        at += 8 + 2 * interfaces;
        class.fields = class.members(&mut at)?;
        class.methods = class.members(&mut at)?;
        Some(class)
    }

    fn members(&self, at: &mut usize) -> Option<Vec<Member>> {
        let count = self.number(*at)?;
        *at += 2;
        let mut members = Vec::new();
        for _ in 0..count {
            let mut member = Member { start: *at, constant: false, code: None };
            *at += 8;
            for _ in 0..self.number(member.start + 6)? {
                member.constant |= self.text(*at)? == b"ConstantValue";
                let length = [self.number(*at + 2)?, self.number(*at + 4)?].map(usize::from);
                let content = *at + 6..*at + 6 + (length[0] << 16) + length[1];
                if self.text(*at)? == b"Code" {
                    member.code = Some(content.clone());
                }
                *at = content.end;
            }
            members.push(member);
        }
        Some(members)
    }

    fn number(&self, at: usize) -> Option<u16> {
        Some(u16::from_be_bytes(*self.bytes.get(at..)?.first_chunk()?))
    }

    fn set_number(&mut self, at: usize, value: u16) {
        self.bytes[at..at + 2].copy_from_slice(&value.to_be_bytes());
    }

    /// Where the content of a constant starts, given where its index is written.
    fn follow(&self, at: usize) -> Option<usize> {
        Some(self.constants.get(usize::from(self.number(at)?))? + 1)
    }

    fn text_range(&self, at: usize) -> Option<Range<usize>> {
        let length = self.follow(at)?;
        Some(length + 2..length + 2 + usize::from(self.number(length)?))
    }

    fn constant_text(&self, index: usize) -> Option<&[u8]> {
        let length = self.constants.get(index)? + 1;
        self.bytes.get(length + 2..)?.get(..self.number(length)?.into())
    }

    fn text(&self, at: usize) -> Option<&[u8]> {
        self.constant_text(self.number(at)?.into())
    }

    fn method(&self, name: &str) -> impl Iterator<Item = usize> {
        let starts = self.methods.iter().map(|method| method.start);
        starts.filter(move |start| self.text(start + 2) == Some(name.as_bytes()))
    }

    fn has_flags(&self, member: usize, flags: u16) -> bool {
        self.number(member).is_some_and(|own| own & flags == flags)
    }

    /// Whether there is a `static void main(String[])`.
    pub fn has_classic_main(&self) -> bool {
        self.method("main").any(|start| {
            self.has_flags(start, STATIC) && self.text(start + 4) == Some(b"([Ljava/lang/String;)V")
        })
    }

    /// Whether there is any `main`: since Java 25 it needs neither `static` nor a parameter.
    pub fn has_main(&self) -> bool {
        self.method("main").next().is_some()
    }

    /// Whether loading the class runs code of the user's. A class whose only static fields are
    /// the compiler's own, for `assert` or a `switch`, runs none.
    pub fn has_initializer(&self) -> bool {
        let only_synthetic = !self.fields.is_empty()
            && self.fields.iter().all(|field| self.has_flags(field.start, STATIC | SYNTHETIC));
        self.method("<clinit>").next().is_some() && !only_synthetic
    }

    pub fn is_interface(&self) -> bool {
        self.has_flags(self.pool_end, 0x0200)
    }

    /// Whether the constant pool holds this text, as a name or a type.
    pub fn mentions(&self, text: &str) -> bool {
        memchr::memmem::find(&self.bytes[..self.pool_end], text.as_bytes()).is_some()
    }

    /// Turns the static initializer into a method that can run again, and may assign its fields.
    pub fn make_initializer_replayable(&mut self) {
        let name = self.method("<clinit>").find_map(|start| self.text_range(start + 2));
        let Some(name) = name else { return };
        self.bytes[name].copy_from_slice(REPLAYABLE_INITIALIZER);
        let assigned =
            self.fields.iter().filter(|f| !f.constant && self.has_flags(f.start, STATIC));
        for start in assigned.map(|field| field.start).collect::<Vec<_>>() {
            self.set_number(start, self.number(start).unwrap_or_default() & !FINAL);
        }
    }

    /// The class with its uses of `System.exit` and the standard descriptors turned to the shim.
    pub fn redirected(mut self) -> Option<Vec<u8>> {
        let shim_name = self.number(8)?;
        let shim_class = shim_name.checked_add(1)?;
        for start in self.constants.clone() {
            if start != 0 && matches!(self.bytes[start], FIELD_REF | METHOD_REF) {
                let class = self.text(self.follow(start + 1)?)?;
                let name = self.text(self.follow(start + 3)?)?;
                if REDIRECTED.iter().any(|r| (r.0.as_bytes(), r.1.as_bytes()) == (class, name)) {
                    self.set_number(start + 1, shim_class);
                }
            }
        }
        self.set_number(8, shim_class.checked_add(1)?);
        let length = (SHIM_CLASS.len() as u16).to_be_bytes();
        let added =
            [&[UTF8][..], &length, SHIM_CLASS.as_bytes(), &[CLASS], &shim_name.to_be_bytes()];
        self.bytes.splice(self.pool_end..self.pool_end, added.concat());
        Some(self.bytes)
    }
}

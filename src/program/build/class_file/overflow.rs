//! Rewrites a class so that its arithmetic goes through shims/Overflow.java.
//!
//! A call is longer than the instruction that it replaces, so all that names a place in the code
//! moves: branches, switches, exception handlers and the verifier's frames.

use super::{CLASS, ClassFile, METHOD_REF, UTF8};

pub const OVERFLOW_CLASS: &str = "banrye/Overflow";

/// Each opcode that is replaced, with the name and the type of its stand-in.
const CHECKED: [(u8, &str, &str); 8] = [
    (0x60, "iadd", "(III)I"),
    (0x61, "ladd", "(JJI)J"),
    (0x64, "isub", "(III)I"),
    (0x65, "lsub", "(JJI)J"),
    (0x68, "imul", "(III)I"),
    (0x69, "lmul", "(JJI)J"),
    (0x78, "ishl", "(III)I"),
    (0x88, "l2i", "(JI)I"),
];

const NAME_AND_TYPE: u8 = 12;
const SIPUSH: u8 = 0x11;
const IINC: u8 = 0x84;
const TABLESWITCH: u8 = 0xaa;
const LOOKUPSWITCH: u8 = 0xab;
const INVOKESTATIC: u8 = 0xb8;
const WIDE: u8 = 0xc4;

/// Takes big-endian numbers off the front of some bytes.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        Some(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// Bytes that have their length in front.
    fn block(&mut self) -> Option<&'a [u8]> {
        let length = self.number(4)?;
        self.take(length)
    }
}

fn put(out: &mut Vec<u8>, number: usize) -> Option<()> {
    out.extend(u16::try_from(number).ok()?.to_be_bytes());
    Some(())
}

fn put_block(out: &mut Vec<u8>, block: &[u8]) {
    out.extend((block.len() as u32).to_be_bytes());
    out.extend(block);
}

impl ClassFile {
    /// A method that would outgrow the format's limits stays as it is.
    pub fn with_overflow_checks(mut self) -> Option<Vec<u8>> {
        let (constants, first_method, count) = stand_ins(self.number(8)?.into())?;
        // A hash code has to be an `int`, and is meant to wrap.
        let is_hash = |start| self.method("hashCode").any(|hash| hash == start);
        let methods = self.methods.iter().filter(|method| !is_hash(method.start));
        let codes: Vec<_> = methods.filter_map(|method| method.code.clone()).collect();
        for code in codes.into_iter().rev() {
            if let Some(checked) = self.checked_code(&self.bytes[code.clone()], first_method) {
                let mut block = Vec::new();
                put_block(&mut block, &checked);
                self.bytes.splice(code.start - 4..code.end, block);
            }
        }
        self.set_number(8, count);
        self.bytes.splice(self.pool_end..self.pool_end, constants);
        Some(self.bytes)
    }

    /// Rewrites the content of a `Code` attribute.
    fn checked_code(&self, attribute: &[u8], first_method: usize) -> Option<Vec<u8>> {
        let mut old = Reader(attribute);
        let (stack, locals, code) = (old.number(2)?, old.number(2)?, old.block()?);
        let handler_count = old.number(2)?;
        let mut handlers = Reader(old.take(8 * handler_count)?);
        let (mut lines, mut frames) = (Vec::new(), None);
        for _ in 0..old.number(2)? {
            let (name, mut content) = (old.number(2)?, Reader(old.block()?));
            match self.constant_text(name)? {
                b"StackMapTable" => frames = Some((name, content)),
                b"LineNumberTable" => {
                    for _ in 0..content.number(2)? {
                        lines.push((content.number(2)?, content.number(2)?));
                    }
                }
                _ => {}
            }
        }
        lines.sort_unstable();

        // The first pass finds where each instruction goes, and the second where each branch does.
        let mut places = vec![0; code.len() + 1];
        let mut rewrite = || rewritten(code, &lines, first_method, &mut places);
        let code =
            rewrite().and_then(|_| rewrite()).filter(|code| code.len() <= i16::MAX as usize)?;

        let mut new = Vec::new();
        put(&mut new, stack + 1)?;
        put(&mut new, locals)?;
        put_block(&mut new, &code);
        put(&mut new, handler_count)?;
        for index in 0..4 * handler_count {
            let (number, is_type) = (handlers.number(2)?, index % 4 == 3);
            put(&mut new, if is_type { number } else { *places.get(number)? })?;
        }
        put(&mut new, frames.is_some().into())?;
        if let Some((name, frames)) = frames {
            put(&mut new, name)?;
            put_block(&mut new, &moved_frames(frames, &places)?);
        }
        Some(new)
    }
}

/// The constants that name the stand-ins, from the index `first` on; the index of the first method,
/// with each next one four later; and the first index that is still free.
fn stand_ins(first: usize) -> Option<(Vec<u8>, usize, u16)> {
    let mut pool = Vec::new();
    let text = |pool: &mut Vec<u8>, text: &str| {
        pool.push(UTF8);
        put(pool, text.len()).map(|()| pool.extend(text.as_bytes()))
    };
    let link = |pool: &mut Vec<u8>, tag: u8, indices: &[usize]| {
        pool.push(tag);
        indices.iter().try_for_each(|&index| put(pool, index))
    };
    text(&mut pool, OVERFLOW_CLASS)?;
    link(&mut pool, CLASS, &[first])?;
    for (index, (_, name, signature)) in (first + 2..).step_by(4).zip(CHECKED) {
        text(&mut pool, name)?;
        text(&mut pool, signature)?;
        link(&mut pool, NAME_AND_TYPE, &[index, index + 1])?;
        link(&mut pool, METHOD_REF, &[first + 1, index + 2])?;
    }
    Some((pool, first + 5, (first + 2 + 4 * CHECKED.len()).try_into().ok()?))
}

/// `places` maps each old offset to its new one. It is read for branches, and brought up to date.
fn rewritten(
    code: &[u8],
    lines: &[(usize, usize)],
    first_method: usize,
    places: &mut [usize],
) -> Option<Vec<u8>> {
    let (mut old, mut new) = (Reader(code), Vec::new());
    while let (at, Some(&[opcode])) = (code.len() - old.0.len(), old.take(1)) {
        places[at] = new.len();
        let distance = |old: isize| {
            Some(*places.get(at.checked_add_signed(old)?)? as isize - places[at] as isize)
        };
        if let Some(index) = CHECKED.iter().position(|checked| checked.0 == opcode) {
            let line = lines[..lines.partition_point(|line| line.0 <= at)].last()?.1;
            new.push(SIPUSH);
            put(&mut new, line.min(i16::MAX as usize))?;
            new.push(INVOKESTATIC);
            put(&mut new, first_method + 4 * index)?;
            continue;
        }
        new.push(opcode);
        match opcode {
            0x99..=0xa8 | 0xc6 | 0xc7 => {
                new.extend((distance(old.number(2)? as i16 as isize)? as i16).to_be_bytes());
            }
            TABLESWITCH | LOOKUPSWITCH => {
                old.take(3 - at % 4)?;
                new.resize(new.len().next_multiple_of(4), 0);
                let mut word = |is_branch: bool| {
                    let word = old.number(4)? as i32;
                    let moved = if is_branch { distance(word as isize)? as i32 } else { word };
                    new.extend(moved.to_be_bytes());
                    Some(word)
                };
                word(true)?;
                let is_table = opcode == TABLESWITCH;
                let cases = if is_table { word(false)?..=word(false)? } else { 1..=word(false)? };
                for _ in cases {
                    if !is_table {
                        word(false)?;
                    }
                    word(true)?;
                }
            }
            _ => new.extend(old.take(operand_bytes(opcode, old.0)?)?),
        }
    }
    places[code.len()] = new.len();
    Some(new)
}

/// `None` for the far branches, which only a method too long to be rewritten has.
fn operand_bytes(opcode: u8, rest: &[u8]) -> Option<usize> {
    Some(match opcode {
        0x10 | 0x12 | 0x15..=0x19 | 0x36..=0x3a | 0xa9 | 0xbc => 1,
        SIPUSH | 0x13 | 0x14 | IINC | 0xb2..=0xb8 | 0xbb | 0xbd | 0xc0 | 0xc1 => 2,
        WIDE if rest.first() == Some(&IINC) => 5,
        WIDE | 0xc5 => 3,
        0xb9 | 0xba => 4,
        0xc8.. => return None,
        _ => 0,
    })
}

/// A `StackMapTable` for the new offsets. Each frame gets the form that has room for any distance.
fn moved_frames(mut old: Reader, places: &[usize]) -> Option<Vec<u8>> {
    const ONE_ON_STACK: u8 = 247;
    const SAME: u8 = 251;
    const FULL: u8 = 255;
    let (mut new, count) = (Vec::new(), old.number(2)?);
    put(&mut new, count)?;
    let (mut old_next, mut new_next) = (0, 0);
    for _ in 0..count {
        let (kind, distance) = match old.number(1)? {
            distance @ 0..64 => (SAME, distance),
            tag @ 64..128 => (ONE_ON_STACK, tag - 64),
            tag => (tag as u8, old.number(2)?),
        };
        let place = *places.get(old_next + distance)?;
        new.push(kind);
        put(&mut new, place.checked_sub(new_next)?)?;
        (old_next, new_next) = (old_next + distance + 1, place + 1);
        match kind {
            ONE_ON_STACK => move_types(&mut old, &mut new, 1, places)?,
            FULL => {
                for _locals_and_stack in 0..2 {
                    let count = old.number(2)?;
                    put(&mut new, count)?;
                    move_types(&mut old, &mut new, count, places)?;
                }
            }
            _ => move_types(&mut old, &mut new, kind.saturating_sub(SAME).into(), places)?,
        }
    }
    Some(new)
}

fn move_types(old: &mut Reader, new: &mut Vec<u8>, count: usize, places: &[usize]) -> Option<()> {
    const OBJECT: usize = 7;
    /// An object that awaits its constructor is known by the place of its `new`.
    const UNINITIALIZED: usize = 8;
    for _ in 0..count {
        let tag = old.number(1)?;
        new.push(tag as u8);
        match tag {
            OBJECT => put(new, old.number(2)?)?,
            UNINITIALIZED => put(new, *places.get(old.number(2)?)?)?,
            _ => {}
        }
    }
    Some(())
}

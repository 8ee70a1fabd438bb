//! What a description that starts with `call` says of the function, or of the class.

/// A function and its arguments. With `methods` it is a class, and these are its constructor's.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub name: String,
    pub arguments: Vec<Argument>,
    pub methods: Vec<Signature>,
    /// The position of the argument that holds the answer after the call.
    pub changes: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    pub name: String,
    pub holds: JsonType,
}

#[derive(Clone, Debug, PartialEq)]
pub enum JsonType {
    /// With the least and the greatest value, cut to 64 bits.
    Integer(i64, i64),
    Decimal,
    Boolean,
    Text,
    List(Box<JsonType>),
    /// A list of a fixed length, such as an edge, whose places may differ in type.
    Tuple(Vec<JsonType>),
    /// A binary tree of integers, in level order with `null`.
    Tree,
    /// A linked list of integers, written as a list.
    Linked,
}

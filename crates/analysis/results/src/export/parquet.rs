//! Rows into Parquet's typed columns, a group of rows at a time.

use std::{fs::File, io, sync::Arc};

use parquet::{
    basic::{Compression, LogicalType, Repetition, Type as Physical},
    data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, Int64Type},
    errors::Result,
    file::{
        properties::WriterProperties,
        writer::{SerializedColumnWriter, SerializedFileWriter},
    },
    schema::types::Type,
};

use super::table::{Cell, Column, Kind};

/// About 15 MB for the widest table.
const GROUP_ROWS: usize = 50_000;

pub(crate) struct Parquet {
    writer: SerializedFileWriter<File>,
    /// Each with whether a row has a value.
    columns: Vec<(Values, Vec<bool>)>,
    rows: usize,
}

enum Values {
    Text(Texts),
    Whole(Vec<i64>),
    Real(Vec<f64>),
    Flag(Vec<bool>),
}

/// Most text is the same as in the row before, and then takes no room.
#[derive(Default)]
struct Texts {
    bytes: Vec<u8>,
    /// The length of each text, and how many rows in a row have it.
    runs: Vec<(usize, usize)>,
}

impl Texts {
    fn push(&mut self, cell: &Cell) {
        let start = self.bytes.len();
        match (self.runs.last_mut(), cell) {
            (Some((length, rows)), Cell::Text(text)) if self.bytes[start - *length..] == *text.as_bytes() => *rows += 1,
            _ => {
                cell.spell(&mut self.bytes);
                self.runs.push((self.bytes.len() - start, 1));
            }
        }
    }

    fn take(&mut self) -> Vec<ByteArray> {
        let Self { bytes, runs } = std::mem::take(self);
        let (mut values, mut start) = (Vec::with_capacity(GROUP_ROWS), 0);
        for (length, rows) in runs {
            values.resize(values.len() + rows, bytes[start..][..length].to_vec().into());
            start += length;
        }
        values
    }
}

impl Parquet {
    pub fn new(file: File, columns: &[Column]) -> io::Result<Self> {
        let (mut fields, mut buffers) = (Vec::new(), Vec::new());
        for column in columns {
            let (physical, values) = match column.kind {
                Kind::Text => (Physical::BYTE_ARRAY, Values::Text(Texts::default())),
                Kind::Whole => (Physical::INT64, Values::Whole(Vec::new())),
                Kind::Real => (Physical::DOUBLE, Values::Real(Vec::new())),
                Kind::Flag => (Physical::BOOLEAN, Values::Flag(Vec::new())),
            };
            let field = Type::primitive_type_builder(&column.name, physical)
                .with_repetition(Repetition::OPTIONAL)
                .with_logical_type((column.kind == Kind::Text).then_some(LogicalType::String));
            fields.push(Arc::new(field.build()?));
            buffers.push((values, Vec::new()));
        }
        let schema = Type::group_type_builder("table").with_fields(fields).build()?;
        // Measurements seldom repeat, so a dictionary of them costs time and saves little room.
        let reals = columns.iter().filter(|column| column.kind == Kind::Real);
        let properties = reals.fold(WriterProperties::builder(), |properties, column| {
            properties.set_column_dictionary_enabled(column.name.as_ref().into(), false)
        });
        let properties = properties.set_compression(Compression::SNAPPY).build();
        let writer = SerializedFileWriter::new(file, schema.into(), properties.into())?;
        Ok(Self { writer, columns: buffers, rows: 0 })
    }

    pub fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        for ((values, present), cell) in self.columns.iter_mut().zip(cells) {
            present.push(!matches!(cell, Cell::Empty));
            match (values, cell, cell.number()) {
                (_, Cell::Empty, _) => {}
                (Values::Whole(values), Cell::Whole(number), _) => values.push(*number),
                (Values::Real(values), _, Some(number)) => values.push(number),
                (Values::Flag(values), Cell::Flag(flag), _) => values.push(*flag),
                (Values::Text(texts), ..) => texts.push(cell),
                _ => return Err(io::Error::other(format!("{cell:?} is not of its column's type"))),
            }
        }
        self.rows += 1;
        if self.rows == GROUP_ROWS {
            self.flush()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.rows > 0 {
            self.flush()?;
        }
        Ok(self.writer.close().map(drop)?)
    }

    fn flush(&mut self) -> Result<()> {
        let mut group = self.writer.next_row_group()?;
        for (values, present) in &mut self.columns {
            let Some(column) = group.next_column()? else { break };
            match values {
                Values::Text(texts) => write::<ByteArrayType>(column, &mut texts.take(), present),
                Values::Whole(values) => write::<Int64Type>(column, values, present),
                Values::Real(values) => write::<DoubleType>(column, values, present),
                Values::Flag(values) => write::<BoolType>(column, values, present),
            }?;
        }
        self.rows = 0;
        group.close().map(drop)
    }
}

fn write<T: DataType>(
    mut column: SerializedColumnWriter,
    values: &mut Vec<T::T>,
    present: &mut Vec<bool>,
) -> Result<()> {
    let levels = Vec::from_iter(present.drain(..).map(i16::from));
    column.typed::<T>().write_batch(values, Some(&levels), None)?;
    values.clear();
    column.close()
}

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

/// About 25 MB for the widest table.
const GROUP_ROWS: usize = 50_000;

pub(crate) struct Parquet {
    writer: SerializedFileWriter<File>,
    /// Each with 1 for a row that has a value, and 0 for one that has none.
    columns: Vec<(Values, Vec<i16>)>,
    rows: usize,
}

enum Values {
    Text(Vec<ByteArray>),
    Whole(Vec<i64>),
    Real(Vec<f64>),
    Flag(Vec<bool>),
}

impl Parquet {
    pub fn new(file: File, columns: &[Column]) -> io::Result<Self> {
        let (mut fields, mut buffers) = (Vec::new(), Vec::new());
        for column in columns {
            let (physical, values) = match column.kind {
                Kind::Text => (Physical::BYTE_ARRAY, Values::Text(Vec::new())),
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
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let writer = SerializedFileWriter::new(file, schema.into(), properties.into())?;
        Ok(Self { writer, columns: buffers, rows: 0 })
    }

    pub fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        for ((values, present), cell) in self.columns.iter_mut().zip(cells) {
            present.push((!matches!(cell, Cell::Empty)).into());
            match (values, cell, cell.number()) {
                (_, Cell::Empty, _) => {}
                (Values::Whole(values), Cell::Whole(number), _) => values.push(*number),
                (Values::Real(values), _, Some(number)) => values.push(number),
                (Values::Flag(values), Cell::Flag(flag), _) => values.push(*flag),
                // Most text is the same as in the row before, and then shares its bytes.
                (Values::Text(values), Cell::Text(text), _)
                    if values.last().is_some_and(|it| it.data() == text.as_bytes()) =>
                {
                    values.extend_from_within(values.len() - 1..);
                }
                (Values::Text(values), ..) => {
                    let mut spelling = Vec::new();
                    cell.spell(&mut spelling);
                    values.push(spelling.into());
                }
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
                Values::Text(values) => write::<ByteArrayType>(column, values, present),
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
    present: &mut Vec<i16>,
) -> Result<()> {
    column.typed::<T>().write_batch(values, Some(present), None)?;
    values.clear();
    present.clear();
    column.close()
}

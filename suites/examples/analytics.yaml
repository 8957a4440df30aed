# A data assistant, whose arguments are lists, choices and free text.
name: analytics
system: "You are a data assistant. The tables are orders(id, total, country, placed_at) and customers(id, name, country)."
tools:
  - name: run_sql
    description: Run a read-only SQL query on the database and return its rows. 在数据库中执行 SQL 查询。
    parameters:
      type: object
      properties:
        sql: {type: string, description: One SELECT statement.}
        max_rows: {type: integer, minimum: 1, maximum: 10000, default: 100, description: The most rows to return.}
      required: [sql]
  - name: describe_table
    description: List the columns of a table, with their types. 查看表的字段和结构。
    parameters:
      type: object
      properties:
        table: &table {type: string, enum: [orders, customers], description: The table's name. 表名。}
      required: [table]
  - name: create_chart
    description: Draw a chart or plot of a table's data. 用表中的数据绘制图表。
    parameters:
      type: object
      properties:
        table: *table
        kind: {type: string, enum: [bar, line, pie, scatter], description: The kind of chart.}
        title: {type: string, description: The heading above the chart. 标题。}
      required: [table, kind]
  - name: export_csv
    description: Export a table to a CSV file for download or for a spreadsheet. 把表导出为 CSV 文件。
    parameters:
      type: object
      properties:
        table: *table
        filename: {type: string, description: "The file to write, such as out.csv. 文件名。"}
        columns: {type: array, items: {type: string}, description: The columns to keep; all if left out.}
        header: {type: boolean, default: true, description: Whether the first row names the columns.}
      required: [table]
cases:
  - {id: sql, tags: [en, direct], prompt: 'Run the SQL query "SELECT count(*) FROM orders".', expect: [{run_sql: {sql: {$contains: from orders}}}]}
  - {id: sql-rows, tags: [en, direct], prompt: 'Run "SELECT name FROM customers" and return at most 10 rows.', expect: [{run_sql: {sql: {$contains: from customers}}}]}
  - {id: sql-count, tags: [en, near-miss], prompt: "How many customers are in the database?", expect: [{run_sql: {sql: {$regex: '(?is)count.*from\s+customers'}}}]}
  - {id: sql-sum, tags: [en, near-miss], prompt: "Query the sum of order totals for each country.", needs: [create_chart], expect: [{run_sql: {sql: {$regex: '(?is)sum.*group\s+by'}}}]}
  - {id: sql-zh, tags: [zh, direct], prompt: 执行 SQL 查询“SELECT max(total) FROM orders”。, expect: [{run_sql: {sql: {$contains: max(total)}}}]}
  - {id: columns, tags: [en, direct], prompt: "List the columns of the orders table.", expect: [{describe_table: {table: orders}}]}
  - {id: column-types, tags: [en, near-miss], prompt: "What types do the columns in customers have?", needs: [run_sql], expect: [{describe_table: {table: customers}}]}
  - {id: columns-zh, tags: [zh, direct], prompt: customers 表有哪些字段？, expect: [{describe_table: {table: customers}}]}
  - {id: bar, tags: [en, direct], prompt: "Draw a bar chart of orders.", expect: [{create_chart: {table: orders, kind: bar}}]}
  - {id: line-titled, tags: [en, direct], prompt: 'Plot orders as a line chart with the title "Sales".', expect: [{create_chart: {table: orders, kind: line, title: {$text: Sales}}}]}
  - {id: pie, tags: [en, direct], prompt: "I'd like a pie chart of customers.", expect: [{create_chart: {table: customers, kind: pie}}]}
  - {id: chart-not-file, tags: [en, near-miss], prompt: "No spreadsheet, please: show orders as a scatter plot.", needs: [export_csv], expect: [{create_chart: {table: orders, kind: scatter}}]}
  - {id: bar-zh, tags: [zh, direct], prompt: 用 orders 表绘制柱状图。, expect: [{create_chart: {table: orders, kind: bar}}]}
  - {id: export, tags: [en, direct], prompt: "Export the customers table as CSV.", expect: [{export_csv: {table: customers}}]}
  - {id: export-named, tags: [en, direct], prompt: "Export orders to the file march.csv.", expect: [{export_csv: {table: orders, filename: march.csv}}]}
  - {id: export-columns, tags: [en, direct], prompt: 'Export only the columns "name" and "country" of customers to CSV.', expect: [{export_csv: {table: customers, columns: {$unordered: [name, country]}}}]}
  - {id: export-no-header, tags: [en, direct], prompt: "Export orders to CSV without a header.", expect: [{export_csv: {table: orders, header: false}}]}
  - {id: export-implied, tags: [en, near-miss], prompt: "I want to open orders in a spreadsheet.", needs: [run_sql], expect: [{export_csv: {table: orders}}]}
  - {id: export-zh, tags: [zh, direct], prompt: 把 orders 表导出为 CSV 文件。, expect: [{export_csv: {table: orders}}]}
  - id: two-exports
    tags: [en, parallel]
    prompt: Export orders and customers as CSV files.
    expect: [{export_csv: {table: orders}}, {export_csv: {table: customers}}]
  - id: chart-and-export
    tags: [en, parallel]
    prompt: Draw a line chart of orders, and export customers as CSV.
    expect: [{create_chart: {table: orders, kind: line}}, {export_csv: {table: customers}}]
  - id: two-tables-zh
    tags: [zh, parallel]
    prompt: 查看 orders 和 customers 的字段。
    expect: [{describe_table: {table: orders}}, {describe_table: {table: customers}}]
  - {id: what-is-a-join, tags: [en, no-call], prompt: "In general, what does a left join do?", needs: [run_sql], expect: []}
  - {id: what-is-csv, tags: [en, no-call], prompt: "What does CSV stand for?", needs: [export_csv], expect: []}
  - {id: praise, tags: [en, no-call], prompt: "That looks great, thank you.", expect: []}
  - {id: median-zh, tags: [zh, no-call], prompt: 中位数和平均数有什么区别？, expect: []}

"""Class lists with made-up students, in the shapes that Canvas and Moodle write."""

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (812),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Müller, Zoë",4101,00731,zmuller,Lab A,9.50,95.00
"King, Martin, Jr.",4102,00732,mking,Lab A and Lab B,,
"Lee, Sam",4103,00733,slee,Lab B,7.00,70.00
"Student, Test",4999,,9f2c41d07be3,Lab A,,
"""

CANVAS_IN_TWO_COLUMNS = """\
LastName;FirstName;ID;SIS Login ID;Section;Lab 1 (812)
    Points Possible;;;;;10,00
Müller;Zoë;4101;zmuller;Lab A;9,50
King Jr.;Martin;4102;mking;Lab A and Lab B;
Lee;Sam;4103;slee;Lab B;7,00
Student;Test;4999;9f2c41d07be3;Lab A;
"""

MOODLE_GRADES = """\
"First name","Last name","ID number",Institution,Department,"Email address","Course total (Real)"
Zoë,Müller,00731,,,zoe@school.example,9.50
Martin,"King Jr.",,,,martin@school.example,-
Sam,Lee,00733,,,sam@school.example,7.00
"""

MOODLE_PARTICIPANTS = """\
\ufeff"First name",Surname,"Email address",Groups
Zoë,Müller,zoe@school.example,"Lab A"
Martin,"King Jr.",martin@school.example,"Lab A, Lab B"
Sam,Lee,sam@school.example,"Lab B"
"""

NAMES = ["Zoë Müller", "Martin King Jr.", "Sam Lee"]
